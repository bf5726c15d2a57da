package dev.inlay.planner;

import dev.inlay.stats.ColumnOverlap;
import dev.inlay.stats.TableScan;
import dev.inlay.table.Snapshot;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses keys from metadata alone, for a user who has named neither columns nor queries. */
public final class SuggestedKeys {
  private static final int COUNT = 3;
  private static final Pattern IDENTIFIER = Pattern.compile("(?i:.*[_.](id|key|code))|.*[a-z]Id");

  /** A column that prunes this well rises with arrival, as a row's own id does. */
  private static final double ARRIVAL_ORDER = 0.5;

  private SuggestedKeys() {}

  /**
   * One date or timestamp, then identifiers that no file can be skipped by yet; failing those,
   * other such columns.
   */
  public static List<String> of(TableScan scan, Snapshot snapshot) {
    List<ColumnOverlap> varying =
        scan.columns().stream()
            .filter(
                column ->
                    column.allNullFiles() + column.constantFiles() < scan.files()
                        && !snapshot.partitionColumns().contains(column.column().name()))
            .toList();
    List<ColumnOverlap> scattered =
        varying.stream()
            .filter(column -> column.pointSkipRatio() < ARRIVAL_ORDER && !isTime(column))
            .toList();
    List<ColumnOverlap> identifiers =
        scattered.stream()
            .filter(column -> IDENTIFIER.matcher(column.column().name()).matches())
            .toList();
    return Stream.concat(
            varying.stream().filter(SuggestedKeys::isTime).limit(1),
            (identifiers.isEmpty() ? scattered : identifiers).stream().limit(COUNT - 1))
        .map(column -> column.column().name())
        .toList();
  }

  private static boolean isTime(ColumnOverlap column) {
    return TimeColumns.secondsPerUnit(column.column()) > 0;
  }
}
