package dev.inlay.cli.html;

import dev.inlay.planner.Footprint;
import dev.inlay.stats.Quantiles;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A column laid along {@link #LENGTH} units so that equal lengths hold equal numbers of rows. An
 * outlier then squeezes nothing, and a range's length is the share of filters that read it.
 *
 * @param index of the column among a file's bounds
 * @param marks ascending; empty if the column has no values
 * @param readable whether the inner marks are values that a person would recognize
 */
record Axis(Column column, int index, List<Value> marks, boolean readable) {
  static final int LENGTH = 1000;

  /** Off the halves and thirds, where cuts fall. */
  private static final double PROBE = 0.57;

  private static final int THINNEST = 5;

  record Span(int from, int length) {
    boolean holdsMiddleOf(Span other) {
      int middle = other.from + other.length / 2;
      return from <= middle && middle < from + length;
    }
  }

  static Axis of(Footprint files, int index) {
    return new Axis(files.columns().get(index), index, files.quantiles(index, LENGTH - 1), true);
  }

  static Axis of(Snapshot snapshot, int index) {
    Column column = snapshot.boundedColumns().get(index);
    return new Axis(
        column,
        index,
        Quantiles.estimate(snapshot, index, LENGTH - 2),
        column.type().order().isNumeric());
  }

  /** A file without bounds spans everything, as every filter reads it. */
  Span span(Footprint.Extent file) {
    if (marks.isEmpty() || !(file.bounds().get(index) instanceof Bounds.Range range)) {
      return new Span(0, file.bounds().get(index) == Bounds.Rangeless.EMPTY ? 0 : LENGTH);
    }
    int from = Math.min(LENGTH - THINNEST, position(range.min(), 0));
    return new Span(from, Math.max(THINNEST, position(range.max(), 1) - from));
  }

  boolean isMostlyCoveredBy(List<Footprint.Extent> files) {
    IntSummaryStatistics ends =
        files.stream()
            .map(this::span)
            .flatMapToInt(span -> IntStream.of(span.from, span.from + span.length))
            .summaryStatistics();
    return ends.getMax() - ends.getMin() > LENGTH / 2;
  }

  /** Counts the marks whose comparison with the value is less than {@code limit}. */
  private int position(Value value, int limit) {
    int low = 0;
    for (int high = marks.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (marks.get(middle).compareTo(value) < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low * LENGTH / marks.size();
  }

  /** Where the example filter stands, which asks for one value. */
  int probe() {
    return (int) (PROBE * LENGTH);
  }

  boolean probeReads(Footprint.Extent file) {
    Bounds bounds = file.bounds().get(index);
    if (marks.isEmpty() || !(bounds instanceof Bounds.Range range)) {
      return bounds != Bounds.Rangeless.EMPTY;
    }
    Value value = marks.get((int) (PROBE * marks.size()));
    return range.min().compareTo(value) <= 0 && value.compareTo(range.max()) <= 0;
  }

  String probeText() {
    return readable && !marks.isEmpty()
        ? column.name() + " = " + label((int) (PROBE * marks.size()))
        : "the marked value of " + column.name();
  }

  /** At both ends and in the middle. */
  List<String> labels() {
    return marks.isEmpty()
        ? List.of("", "", "")
        : List.of(label(0), readable ? label(marks.size() / 2) : "", label(marks.size() - 1));
  }

  private String label(int mark) {
    return Labels.of(marks.get(mark), column.type());
  }
}
