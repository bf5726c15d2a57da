package dev.inlay.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The share of a table's rows that a query skips on average, or without a workload, a narrow
 * filter.
 *
 * @param byKey in the order of the keys
 * @param overall over all queries, or the mean over the keys that have values
 * @param footprint the files behind the figures, where they are known
 */
public record SkipRatios(List<Ratio> byKey, Ratio overall, @Nullable Footprint footprint) {
  public SkipRatios(List<Ratio> byKey, Ratio overall) {
    this(byKey, overall, null);
  }

  /** By the bounds of whole files, and by those of row groups. */
  public record Ratio(double byFile, double byRowGroup) {}

  /** For narrow filters. {@code keys} are indexes of the boxes' columns. */
  static SkipRatios of(Boxes boxes, Filters filters, List<Integer> keys) {
    List<Ratio> byKey =
        keys.stream().map(key -> ratio(boxes, some -> filters.rowsRead(key, some))).toList();
    List<Ratio> counted =
        IntStream.range(0, keys.size())
            .filter(at -> filters.apply(keys.get(at)))
            .mapToObj(byKey::get)
            .toList();
    return new SkipRatios(
        byKey,
        new Ratio(
            counted.stream().mapToDouble(Ratio::byFile).average().orElse(0),
            counted.stream().mapToDouble(Ratio::byRowGroup).average().orElse(0)));
  }

  /** For a workload. A key that no query filters on gets the figure of narrow filters. */
  static SkipRatios of(Boxes boxes, Filters filters, List<Integer> keys, Lookups lookups) {
    List<Ratio> byKey = new ArrayList<>();
    for (int key : keys) {
      Lookups onKey = lookups.having(term -> term.column() == key);
      byKey.add(
          ratio(
              boxes,
              onKey.all().isEmpty() ? some -> filters.rowsRead(key, some) : onKey::rowsRead));
    }
    return new SkipRatios(byKey, ratio(boxes, lookups::rowsRead));
  }

  SkipRatios with(Footprint files) {
    return new SkipRatios(byKey, overall, files);
  }

  private static Ratio ratio(Boxes boxes, ToDoubleFunction<List<Box>> rowsRead) {
    return new Ratio(skipped(boxes.files(), rowsRead), skipped(boxes.rowGroups(), rowsRead));
  }

  static double skipped(List<Box> boxes, ToDoubleFunction<List<Box>> rowsRead) {
    long rows = boxes.stream().mapToLong(Box::rows).sum();
    return rows == 0 ? 0 : Math.max(0, 1 - rowsRead.applyAsDouble(boxes) / rows);
  }
}
