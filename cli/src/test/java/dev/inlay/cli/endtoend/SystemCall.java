package dev.inlay.cli.endtoend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A moment in a run, named so that strace can find it again: the nth call of one kind by a thread.
 *
 * @param path count only the calls on this path; null if its name changes from run to run
 */
record SystemCall(String name, String path, int nth) {
  private static final String TRACED =
      "/^(open|close$|p?read|p?write|f(data)?sync|mkdir|rmdir|link|rename|unlink|getdents|ftruncate|.*stat(at|x)?$|.*chmod|.*chown)";
  private static final Pattern CALL = Pattern.compile("(\\d+) +(\\w+)\\(");
  private static final Pattern RANDOM_NAME = Pattern.compile("[0-9a-f]{8}|\\d{5}");

  /** The words before a command that log its calls for {@link #below}. */
  static List<Object> tracing(Path log) {
    return List.of("strace", "-f", "-qq", "-y", "-s0", "-o", log, "-e", "trace=" + TRACED);
  }

  /** The words before a command that give it a fault here, such as {@code error=EIO}. */
  List<Object> injecting(String fault, boolean fromHereOn, Path log) {
    List<Object> words =
        new ArrayList<>(
            List.of("strace", "-f", "-qq", "-y", "-s0", "-o", log, "-e", "trace=" + name));
    words.addAll(
        List.of("-e", "inject=" + name + ":" + fault + ":when=" + nth + (fromHereOn ? "+" : "")));
    if (path != null) {
      words.addAll(List.of("-P", path));
    }
    return words;
  }

  /** The logged moments that touch something below a folder, by the kind of call. */
  static Map<String, List<SystemCall>> below(Path folder, Path log) throws IOException {
    Pattern paths = Pattern.compile(Pattern.quote(folder.toString()) + "([^\">]*)");
    Map<List<String>, Integer> counts = new HashMap<>();
    Set<SystemCall> seen = new HashSet<>();
    Map<String, List<SystemCall>> calls = new TreeMap<>();
    for (String line : Files.readAllLines(log)) {
      Matcher call = CALL.matcher(line);
      if (!call.lookingAt()) {
        continue;
      }
      String thread = call.group(1);
      String name = call.group(2);
      SystemCall moment =
          new SystemCall(name, null, counts.merge(List.of(thread, name), 1, Integer::sum));
      boolean reachable = seen.add(moment);
      Matcher path = paths.matcher(line);
      boolean inside = false;
      while (path.find()) {
        inside = true;
        if (!RANDOM_NAME.matcher(path.group(1)).find()) {
          moment =
              new SystemCall(
                  name,
                  path.group(),
                  counts.merge(List.of(thread, name, path.group()), 1, Integer::sum));
          reachable = seen.add(moment);
          break;
        }
      }
      // Otherwise another thread gets to that count first.
      if (inside && reachable) {
        calls.computeIfAbsent(name, key -> new ArrayList<>()).add(moment);
      }
    }
    return calls;
  }
}
