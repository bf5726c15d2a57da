package dev.inlay.zorder;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Rows that must not share a file, such as new partitions. Each part is laid out alone, in files
 * that follow those of the part before.
 *
 * @param ofSampled the part of each sampled row
 */
public record Parts(List<Shape> shapes, IntUnaryOperator ofSampled) {
  public static Parts one(Shape shape) {
    return new Parts(List.of(shape), row -> 0);
  }

  /** Numbers the leaves of all parts alike. A smaller part leaves some of its own unused. */
  public Shape shape() {
    return new Shape(
        shapes.stream().mapToInt(Shape::files).sum(),
        shapes.stream().mapToInt(Shape::rowGroupsPerFile).max().orElseThrow(),
        shapes.stream().mapToInt(Shape::pagesPerRowGroup).max().orElseThrow());
  }

  /** Brings each part's rows together, keeping their order, and returns where each part ends. */
  int[] gather(int[] rows) {
    if (shapes.size() == 1) {
      return new int[] {rows.length};
    }
    new StableSort().byNumber(rows, 0, rows.length, ofSampled::applyAsInt);
    int[] ends = new int[shapes.size()];
    Arrays.stream(rows).forEach(row -> ends[ofSampled.applyAsInt(row)]++);
    Arrays.parallelPrefix(ends, Integer::sum);
    return ends;
  }
}
