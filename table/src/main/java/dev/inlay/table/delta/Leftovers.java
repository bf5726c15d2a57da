package dev.inlay.table.delta;

import dev.inlay.table.storage.Failures;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** Deletes those files of an ended run that no version refers to. */
final class Leftovers {
  private static final Pattern LINE = Pattern.compile("(\\d{1,18}) (.*\\.parquet)");

  private Leftovers() {}

  /** A journal's line: a version from before the file existed, and its path in the log. */
  static String line(long version, String path) {
    return version + " " + path;
  }

  /** Returns false if the log could not be read or a file not deleted. In doubt, a file stays. */
  static boolean delete(Log log, Set<String> lines) {
    Home home = log.home();
    try {
      Set<String> unused = new HashSet<>();
      long oldest = Long.MAX_VALUE;
      for (String line : lines) {
        Matcher parts = LINE.matcher(line);
        String location = parts.matches() ? LogFile.location(home.root(), parts.group(2)) : "";
        if (location.startsWith(home.root() + "/")
            && !location.contains("/../")
            && home.io().newInputFile(location).exists()) {
          unused.add(location);
          oldest = Math.min(oldest, Long.parseLong(parts.group(1)));
        }
      }
      if (!unused.isEmpty() && removeReferenced(log, oldest, unused)) {
        unused.forEach(home.io()::deleteFile);
      }
      return true;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Leftovers.class)
          .warn("Some unused files of an Inlay run were left in the table: {}", Failures.reason(e));
      return false;
    }
  }

  /** Returns false if the log no longer reaches back so far; the files are then VACUUM's. */
  private static boolean removeReferenced(Log log, long since, Set<String> unused) {
    Version latest = log.latest();
    for (long number = since + 1; number <= latest.number(); number++) {
      Commit commit = log.commit(number);
      if (commit == null) {
        return false;
      }
      unused.removeAll(commit.files());
    }
    // A log that was made anew over the same files may list them in an earlier version.
    log.forEachFile(
        latest,
        (file, statistics) -> unused.remove(LogFile.location(log.home().root(), file.path())));
    return since <= latest.number();
  }
}
