package dev.inlay.planner;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.Table;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.RankedKey;
import dev.inlay.zorder.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Predicts the statistics of a group's new files, by laying a sample of it out as the rewrite will.
 *
 * @param columns what the sample holds and the boxes bound: the keys, and whatever else is filtered
 *     on
 */
record Forecaster(Table table, List<Column> columns, TableSample tableSample) {
  private static final int SAMPLED_PER_FILE = 300;
  private static final int SAMPLED_PER_ROW_GROUP = 100;
  private static final int MIN_SAMPLE = 3000;
  static final int MAX_SAMPLE = 300_000;

  static int sampleSize(Shape shape) {
    return (int)
        Math.min(
            MAX_SAMPLE,
            Math.max(
                MIN_SAMPLE,
                Math.max(
                    (long) SAMPLED_PER_FILE * shape.files(),
                    (long) SAMPLED_PER_ROW_GROUP * shape.rowGroups())));
  }

  KeySample sample(Group group) {
    return tableSample.of(group.inputs(), sampleSize(group.shape()));
  }

  KeySample ofKeys(KeySample sample, List<Column> keys) {
    return new KeySample(
        sample.rows(), keys.stream().map(key -> sample.keys().get(columns.indexOf(key))).toList());
  }

  /** A group that becomes one row group needs no sample. */
  Move forecast(Group group) {
    Shape shape = group.shape();
    KeySample sample = shape.rowGroups() == 1 ? null : sample(group);
    if (sample == null || sample.size() == 0) {
      Box all = Boxes.of(group.inputs()).rowGroups().stream().reduce(Box::union).orElseThrow();
      return new Move(group, new Boxes(List.of(recorded(all, key -> false)), List.of(all)));
    }
    Layout layout =
        group.layout(
            ofKeys(sample, group.goal().keys()),
            new Shape(shape.files(), shape.rowGroupsPerFile(), 1));
    int partition = group.inputs().get(0).box().partition();
    return new Move(
        group, boxes(sample, layout, (double) group.rows() / sample.size(), file -> partition));
  }

  /** The files and row groups of a layout whose leaves are row groups. */
  Boxes boxes(
      KeySample sample, Layout layout, double rowsPerPick, IntUnaryOperator partitionOfFile) {
    return new Boxes(
        files(sample, layout, rowsPerPick, partitionOfFile),
        cells(sample, layout, 1).stream()
            .map(
                cell ->
                    cell.box(
                        rowsPerPick,
                        partitionOfFile.applyAsInt(cell.number / layout.shape().rowGroupsPerFile()),
                        true))
            .toList());
  }

  /** The files of a layout that was built on the rows of this sample. */
  List<Box> files(
      KeySample sample, Layout layout, double rowsPerPick, IntUnaryOperator partitionOfFile) {
    return cells(sample, layout, layout.shape().leaves() / layout.shape().files()).stream()
        .map(
            file ->
                recorded(
                    file.box(rowsPerPick, partitionOfFile.applyAsInt(file.number), false),
                    file.nans::get))
        .toList();
  }

  private Box recorded(Box exact, IntPredicate hasNaN) {
    return new Box(
        exact.rows(),
        IntStream.range(0, columns.size())
            .mapToObj(
                key ->
                    table.recordedBounds(
                        columns.get(key), exact.bounds().get(key), hasNaN.test(key)))
            .toList(),
        exact.nulls(),
        exact.partition());
  }

  private static List<Cell> cells(KeySample sample, Layout layout, int leavesPerCell) {
    List<Cell> cells =
        IntStream.range(0, layout.shape().leaves() / leavesPerCell)
            .mapToObj(number -> new Cell(sample, number))
            .toList();
    for (int row = 0; row < sample.size(); row++) {
      cells.get(layout.leafOfSampled(row) / leavesPerCell).add(row);
    }
    return cells.stream().filter(cell -> cell.picks > 0).toList();
  }

  /** The ranks that the sampled rows of one file or row group span. */
  private static final class Cell {
    final int number;
    final BitSet nans = new BitSet();
    private final KeySample sample;
    private final int[] min;
    private final int[] max;
    int picks;
    private long nulls;

    Cell(KeySample sample, int number) {
      this.number = number;
      this.sample = sample;
      min = new int[sample.keys().size()];
      max = new int[min.length];
      Arrays.fill(min, Integer.MAX_VALUE);
    }

    void add(int row) {
      picks++;
      for (int key = 0; key < min.length; key++) {
        int rank = sample.keys().get(key).rank(row);
        if (rank > sample.keys().get(key).distinctValues()) {
          nans.set(key);
        } else if (rank == RankedKey.NULL_RANK) {
          nulls |= 1L << key;
        } else {
          min[key] = Math.min(min[key], rank);
          max[key] = Math.max(max[key], rank);
        }
      }
    }

    Box box(double rowsPerPick, int partition, boolean nanHidesBounds) {
      return new Box(
          Math.round(picks * rowsPerPick),
          IntStream.range(0, min.length)
              .mapToObj(
                  key -> {
                    KeyScale scale = new KeyScale(sample.keys().get(key));
                    return nanHidesBounds && nans.get(key)
                        ? Bounds.Rangeless.UNKNOWN
                        : max[key] == 0
                            ? Bounds.Rangeless.EMPTY
                            : Bounds.of(scale.value(min[key]), scale.value(max[key]));
                  })
              .toList(),
          nulls,
          partition);
    }
  }
}
