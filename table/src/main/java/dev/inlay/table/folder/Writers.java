package dev.inlay.table.folder;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the jobs that are writing to a table, by the directories they gather files in. */
final class Writers {
  private static final long POLL_MILLIS = 10;

  /** A job that has left its directory alone for so long is not about to end. */
  private static final Duration STALE = Duration.ofHours(1);

  private static final int ALWAYS_LISTED = 200;

  /**
   * A larger directory's listing serves for this long per entry. Listing a root of n partitions for
   * each of them would take n squared, and no job goes from start to commit that quickly.
   */
  private static final long NANOS_PER_ENTRY = 10_000;

  private record Listing(List<String> marks, long validUntil) {}

  private final Path root;
  private final Duration patience;
  private final Map<Path, Listing> large = new ConcurrentHashMap<>();
  private final Map<Path, Long> outwaited = new ConcurrentHashMap<>();

  Writers(Path root, Duration patience) {
    this.root = root;
    this.patience = patience;
  }

  /** Waits a while for jobs in and above a directory. Null if it is free, else the reason. */
  @Nullable String await(Path directory) throws IOException {
    long deadline = System.nanoTime() + patience.toNanos();
    for (Path mark = find(directory); mark != null; mark = find(directory)) {
      Status status = Status.of(mark, LinkOption.NOFOLLOW_LINKS);
      if (status == null) {
        large.remove(Disk.parent(mark));
      } else if (System.nanoTime() - deadline >= 0 || isHopeless(mark, status)) {
        outwaited.put(mark, status.modified());
        return reason(mark);
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      }
    }
    return null;
  }

  private boolean isHopeless(Path mark, Status status) {
    return Objects.equals(outwaited.get(mark), status.modified())
        || Instant.EPOCH.plusNanos(status.modified()).plus(STALE).isBefore(Instant.now());
  }

  /** A job's directory in or above this one, or null. */
  @Nullable Path find(Path directory) {
    for (Path at = directory; at != null && at.startsWith(root); at = at.getParent()) {
      List<String> marks = marks(at);
      if (!marks.isEmpty()) {
        return at.resolve(marks.get(0));
      }
    }
    return null;
  }

  private List<String> marks(Path directory) {
    Listing listing = large.get(directory);
    if (listing != null && System.nanoTime() - listing.validUntil < 0) {
      return directory.resolve("_temporary").toFile().exists()
          ? List.of("_temporary")
          : listing.marks;
    }
    String[] names = Objects.requireNonNullElse(directory.toFile().list(), new String[0]);
    List<String> marks = Arrays.stream(names).filter(FileNames::isWritersMark).toList();
    if (names.length > ALWAYS_LISTED) {
      large.put(directory, new Listing(marks, System.nanoTime() + NANOS_PER_ENTRY * names.length));
    }
    return marks;
  }

  static String reason(Path mark) {
    return "A job is writing to the table, as "
        + mark
        + " shows. Run again when it has ended, or delete that directory if the job is dead.";
  }
}
