package dev.inlay.planner;

import dev.inlay.table.Bounds;
import java.util.List;
import java.util.stream.IntStream;

/** Some rows that are read or skipped together, with their bounds on each key. */
record Box(long rows, List<Bounds> bounds) {
  Box union(Box other) {
    return new Box(
        rows + other.rows,
        IntStream.range(0, bounds.size())
            .mapToObj(key -> bounds.get(key).union(other.bounds.get(key)))
            .toList());
  }
}
