package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.zorder.Strategy;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Names output files {@code inlay-LAYOUT-GROUP-NUMBER.parquet}. No format has a place to tag a
 * file, so its name says which layout wrote it and which files were cut together with it.
 */
public final class FileNames {
  private static final Pattern NAME =
      Pattern.compile(
          "inlay-(\\p{XDigit}{8})-(\\p{XDigit}{16})-\\d+(-\\d+)?(\\.iceberg)?\\.parquet");

  /**
   * A group's id is its time and these random bits, so that a folder lists groups in the order of
   * their writing.
   */
  private static final int RANDOM_BITS = 20;

  private static final AtomicLong lastGroup = new AtomicLong();

  private final String layout;

  public FileNames(Goal goal) {
    CRC32 hash = new CRC32();
    hash.update(
        (goal.strategy() + " " + goal.targetFileBytes() + (goal.fitted() ? " fitted" : ""))
            .getBytes(StandardCharsets.UTF_8));
    Stream<String> keys =
        goal.keys().stream()
            .map(
                key -> "\0" + (key.fieldId() == Column.BY_NAME ? key.name() : "#" + key.fieldId()));
    // Only a sort depends on the order in which the keys are given.
    (goal.strategy() == Strategy.SORT ? keys : keys.sorted())
        .forEach(key -> hash.update(key.getBytes(StandardCharsets.UTF_8)));
    layout = HexFormat.of().toHexDigits((int) hash.getValue());
  }

  /** Names the files of one new group by their numbers. A later attempt at a file gets a suffix. */
  public IntFunction<String> newGroup() {
    long now =
        (System.currentTimeMillis() << RANDOM_BITS)
            | ThreadLocalRandom.current().nextInt(1 << RANDOM_BITS);
    long group = lastGroup.updateAndGet(last -> Math.max(last + 1, now));
    String prefix = "inlay-" + layout + "-" + HexFormat.of().toHexDigits(group) + "-";
    Map<Integer, Integer> attempts = new ConcurrentHashMap<>();
    return number -> {
      int attempt = attempts.merge(number, 1, Integer::sum);
      return prefix
          + "0".repeat(Math.max(0, 5 - Integer.toString(number).length()))
          + number
          + (attempt == 1 ? "" : "-" + attempt)
          + ".parquet";
    };
  }

  /** The group that wrote a file, or null if this layout did not. */
  @Nullable String groupOf(DataFile file) {
    Matcher matcher = NAME.matcher(file.name());
    return matcher.matches() && matcher.group(1).equals(layout) ? matcher.group(2) : null;
  }
}
