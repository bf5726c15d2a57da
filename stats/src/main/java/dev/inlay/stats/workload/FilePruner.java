package dev.inlay.stats.workload;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.DataFile;
import dev.inlay.table.TableStatistics;
import java.util.List;

/** Evaluates filters on whole files, from a table's metadata and as engines plan a scan. */
public record FilePruner(TableStatistics statistics) {
  /** Partition values and file statistics together. */
  public Match match(Filter filter, DataFile file) {
    // Engines check the two in turn, so an OR that needs both to fail keeps the file.
    if (byPartition(filter, file) == Match.CANNOT
        || filter.evaluate(comparison -> byBounds(comparison, file)) == Match.CANNOT) {
      return Match.CANNOT;
    }
    Match together =
        filter.evaluate(
            comparison -> partition(comparison, file).refine(byBounds(comparison, file)));
    return together == Match.MUST ? together : Match.MAY;
  }

  /** Partition values alone. */
  public Match byPartition(Filter filter, DataFile file) {
    return filter.evaluate(comparison -> partition(comparison, file));
  }

  /** Whether it is an IN list that is too long to be checked against manifests. */
  public boolean isTooLong(Filter.Comparison comparison) {
    return comparison.possible().isEquality()
        && comparison.possible().intervals().size() > statistics.longestPrunedList();
  }

  private Match partition(Filter.Comparison comparison, DataFile file) {
    Column column = comparison.column();
    Match match = comparison.match(statistics.partition(file, column));
    if (match == Match.CANNOT
        && statistics.sortsNullPartitionsFirst()
        && isNullBelow(comparison, file)) {
      return Match.MAY;
    } else if (match != Match.MAY || comparison.possible().kind() != Constraint.Kind.EQUALITY) {
      return match;
    }
    for (Interval point : comparison.possible().intervals()) {
      if (point.low() == null || statistics.bucketMayHold(file, column, point.low())) {
        return match;
      }
    }
    return Match.CANNOT;
  }

  /** Whether the partition is null and the comparison has only an upper end. */
  private boolean isNullBelow(Filter.Comparison comparison, DataFile file) {
    List<Interval> intervals = comparison.possible().intervals();
    return intervals.size() == 1
        && intervals.get(0).low() == null
        && intervals.get(0).high() != null
        && statistics.partition(file, comparison.column()).equals(ColumnStatistics.ALL_NULL);
  }

  private Match byBounds(Filter.Comparison comparison, DataFile file) {
    ColumnStatistics known = statistics.file(file, comparison.column());
    Match match = comparison.match(known);
    return match == Match.CANNOT
            && isTooLong(comparison)
            && known.bounds() != Bounds.Rangeless.EMPTY
        ? Match.MAY
        : match;
  }
}
