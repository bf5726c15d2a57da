package dev.inlay.cli.job;

import dev.inlay.planner.Scope;
import dev.inlay.table.DataFile;
import dev.inlay.table.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;

/**
 * How much of a table the user lets one run rewrite.
 *
 * @param minAge files that arrived less long ago stay
 * @param maxRewriteBytes {@link Scope#NO_BUDGET} if there is no limit
 */
public record Reach(Duration minAge, long maxRewriteBytes) {
  public static final Reach ALL = new Reach(Duration.ZERO, Scope.NO_BUDGET);

  Scope scope(Table table, boolean full) {
    Predicate<DataFile> young =
        minAge.isZero() ? file -> false : table.arrivedAfter(Instant.now().minus(minAge));
    return new Scope(young.negate(), full, maxRewriteBytes);
  }
}
