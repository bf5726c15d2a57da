package dev.inlay.table;

import org.jspecify.annotations.Nullable;

/**
 * What metadata says about one column of some rows: a partition, a file, a row group or a page.
 *
 * @param bounds of the values that are neither null nor NaN
 */
public record ColumnStatistics(Bounds bounds, Presence nulls, Presence nans) {
  public static final ColumnStatistics UNKNOWN = of(Bounds.Rangeless.UNKNOWN);
  public static final ColumnStatistics ALL_NULL =
      new ColumnStatistics(Bounds.Rangeless.EMPTY, Presence.SOME, Presence.NONE);

  /** Whether the rows hold a kind of value. */
  public enum Presence {
    NONE,
    SOME,
    UNKNOWN;

    /** From a count, which writers may leave out. */
    public static Presence of(@Nullable Long count) {
      return count == null || count < 0 ? UNKNOWN : count == 0 ? NONE : SOME;
    }
  }

  /** Bounds with no counts beside them. */
  public static ColumnStatistics of(Bounds bounds) {
    return new ColumnStatistics(bounds, Presence.UNKNOWN, Presence.UNKNOWN);
  }

  /** Every row holds a value between the two, inclusive. */
  public static ColumnStatistics between(@Nullable Value min, @Nullable Value max) {
    return min == null || max == null
        ? UNKNOWN
        : new ColumnStatistics(Bounds.of(min, max), Presence.NONE, Presence.NONE);
  }
}
