package dev.inlay.planner;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The share of a table's rows that a narrow filter skips.
 *
 * @param byKey in the order of the keys
 * @param overall the mean over the keys that have values
 */
public record SkipRatios(List<Ratio> byKey, Ratio overall) {
  /** By the bounds of whole files, and by those of row groups. */
  public record Ratio(double byFile, double byRowGroup) {}

  static SkipRatios of(Boxes boxes, Filters filters, int keys) {
    List<Ratio> byKey =
        IntStream.range(0, keys)
            .mapToObj(
                key ->
                    new Ratio(
                        skipped(filters, key, boxes.files()),
                        skipped(filters, key, boxes.rowGroups())))
            .toList();
    List<Ratio> counted =
        IntStream.range(0, keys).filter(filters::apply).mapToObj(byKey::get).toList();
    return new SkipRatios(
        byKey,
        new Ratio(
            counted.stream().mapToDouble(Ratio::byFile).average().orElse(0),
            counted.stream().mapToDouble(Ratio::byRowGroup).average().orElse(0)));
  }

  private static double skipped(Filters filters, int key, List<Box> boxes) {
    long rows = boxes.stream().mapToLong(Box::rows).sum();
    return rows == 0 ? 0 : Math.max(0, 1 - filters.rowsRead(key, boxes) / rows);
  }
}
