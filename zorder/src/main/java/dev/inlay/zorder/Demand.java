package dev.inlay.zorder;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** The filters that a layout of one sample is to serve. */
public abstract class Demand {
  /** Comparisons that must all hold, and how often they are asked. At most one for each key. */
  public record Conjunction(double weight, List<Condition> conditions) {}

  /**
   * The values of one key that pass.
   *
   * @param points whether each run stands for one value
   */
  public record Condition(int key, List<Run> runs, boolean nulls, boolean points) {}

  /**
   * Positions among the sample's values in order, as by {@link RankedKey#valuesBelow}; {@code to}
   * is exclusive.
   *
   * @param moves whether it advances with time
   */
  public record Run(int from, int to, boolean moves) {}

  Demand() {}

  /**
   * Narrow ranges on one key at a time, spread like its values, each key as often as its weight.
   */
  public static Demand narrow(KeySample sample, IntToDoubleFunction weightOfKey) {
    return new Demand() {
      @Override
      Prospect prospect(List<Span> box, int parts) {
        List<Extent> extents = new ArrayList<>(box.size());
        for (int key = 0; key < box.size(); key++) {
          extents.add(
              Extent.of(sample.keys().get(key), box.get(key), weightOfKey.applyAsDouble(key)));
        }
        return new Grid(extents, parts);
      }

      @Override
      boolean isEven() {
        return true;
      }
    };
  }

  /** Filters like these, not just these: see {@link Spread}. */
  public static Demand like(KeySample sample, List<Conjunction> seen) {
    return new Patterns(sample, seen);
  }

  abstract Prospect prospect(List<Span> box, int parts);

  /** Whether all values of a key are asked for equally, so that slabs of equal rows are best. */
  abstract boolean isEven();
}
