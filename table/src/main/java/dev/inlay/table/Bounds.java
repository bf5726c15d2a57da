package dev.inlay.table;

import org.jspecify.annotations.Nullable;

/** What statistics say about one column of a file or row group. Nulls and NaN lie in no range. */
public sealed interface Bounds {
  /** Bounds that are no range. */
  enum Rangeless implements Bounds {
    /** No usable statistics: every filter must read these rows. */
    UNKNOWN,
    /** Every row is null, or the file lacks the column: every range filter skips these rows. */
    EMPTY
  }

  /** Every value lies between the two, inclusive. */
  record Range(Value min, Value max) implements Bounds {}

  /** The range, or unknown if an end is missing or the two contradict each other. */
  static Bounds of(@Nullable Value min, @Nullable Value max) {
    return min == null || max == null || min.compareTo(max) > 0
        ? Rangeless.UNKNOWN
        : new Range(min, max);
  }

  /** The bounds of both sets of rows together. */
  default Bounds union(Bounds other) {
    if (this instanceof Range a && other instanceof Range b) {
      return new Range(
          a.min.compareTo(b.min) <= 0 ? a.min : b.min, a.max.compareTo(b.max) >= 0 ? a.max : b.max);
    }
    return this == Rangeless.EMPTY ? other : other == Rangeless.EMPTY ? this : Rangeless.UNKNOWN;
  }
}
