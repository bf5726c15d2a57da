package dev.inlay.stats.workload;

import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values from {@code low}, inclusive, up to {@code high}, exclusive. Every value has a next one
 * (the number plus one, or the bytes plus a zero), so this one form holds every comparison exactly.
 *
 * @param low null for an open end
 * @param high null for an open end
 * @param lowMoves whether that end was written relative to the current date or time
 */
public record Interval(
    @Nullable Value low, @Nullable Value high, boolean lowMoves, boolean highMoves) {
  public static final Interval ALL = of(null, null);

  static final Comparator<Interval> BY_LOW =
      Comparator.comparing(Interval::low, Comparator.nullsFirst(Comparator.<Value>naturalOrder()));

  public static Interval of(@Nullable Value low, @Nullable Value high) {
    return new Interval(low, high, false, false);
  }

  /** Just that value. */
  public static Interval point(Value value, KeyOrder order) {
    return of(value, next(value, order));
  }

  /** The least value above this one, or null if there is none. */
  public static @Nullable Value next(Value value, KeyOrder order) {
    if (!order.isNumeric()) {
      return Value.of(Arrays.copyOf(value.bytes(), value.bytes().length + 1));
    }
    return value.number() == Long.MAX_VALUE ? null : Value.of(value.number() + 1);
  }

  /** Whether it holds {@code low} alone. */
  public boolean isPoint(KeyOrder order) {
    return low != null && Objects.equals(high, next(low, order));
  }

  public boolean contains(Value value) {
    return !startsAfter(value) && !endsBefore(value);
  }

  boolean startsAfter(Value value) {
    return low != null && low.compareTo(value) > 0;
  }

  boolean endsBefore(Value value) {
    return high != null && high.compareTo(value) <= 0;
  }

  boolean isEmpty() {
    return low != null && endsBefore(low);
  }

  boolean endsNoLaterThan(Interval other) {
    return other.high == null || endsBefore(other.high);
  }

  /** From the start of this one to the end of the other. */
  Interval to(Interval other) {
    return new Interval(low, other.high, lowMoves, other.highMoves);
  }
}
