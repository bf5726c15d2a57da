package dev.inlay.cli.job;

import dev.inlay.planner.Scope;
import dev.inlay.stats.workload.FilePruner;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.QueryLog;
import dev.inlay.stats.workload.Target;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How much of a table the user lets one run rewrite.
 *
 * @param where a filter; files that cannot match it stay
 * @param minAge files that arrived less long ago stay
 * @param maxRewriteBytes {@link Scope#NO_BUDGET} if there is no limit
 */
public record Reach(@Nullable QueryLog where, Duration minAge, long maxRewriteBytes) {
  public static final Reach ALL = new Reach(null, Duration.ZERO, Scope.NO_BUDGET);

  /** Whether {@link #scope} needs a column's bounds. */
  boolean needs(Column column) {
    return where != null && where.mentions(column);
  }

  Scope scope(Table table, Snapshot snapshot, boolean full) {
    Predicate<DataFile> included =
        minAge.isZero() ? file -> true : table.arrivedAfter(Instant.now().minus(minAge)).negate();
    if (where != null) {
      FilePruner pruner = new FilePruner(table.statistics(snapshot));
      Filter filter =
          where.bindFilter(
              new Target(table.location(), pruner.statistics().columns()), Clock.systemUTC());
      included = included.and(file -> pruner.match(filter, file) != Match.CANNOT);
    }
    return new Scope(included, full, maxRewriteBytes);
  }
}
