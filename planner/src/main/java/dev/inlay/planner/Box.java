package dev.inlay.planner;

import dev.inlay.table.Bounds;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Some rows that are read or skipped together, with their bounds on each column of the plan.
 *
 * @param nulls a bit for each column that may hold a null
 * @param partition its number in {@link Partitions}
 */
record Box(long rows, List<Bounds> bounds, long nulls, int partition) {
  boolean mayHoldNull(int column) {
    return (nulls >>> column & 1) != 0;
  }

  Box union(Box other) {
    return new Box(
        rows + other.rows,
        IntStream.range(0, bounds.size())
            .mapToObj(key -> bounds.get(key).union(other.bounds.get(key)))
            .toList(),
        nulls | other.nulls,
        partition);
  }
}
