package dev.inlay.planner;

import dev.inlay.table.Bounds;
import dev.inlay.table.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Spreads the values of a range evenly from 0 to 1: numbers as they are, texts by the bytes after
 * the prefix that they share.
 */
final class ValueLine {
  private static final int TEXT_DIGITS = 4;

  private final Bounds.Range range;
  private final boolean text;
  private final int prefix;
  private final long start;
  private final double length;

  ValueLine(Bounds.Range range, boolean text) {
    this.range = range;
    this.text = text;
    int mismatch = Arrays.mismatch(range.min().bytes(), range.max().bytes());
    prefix = mismatch < 0 ? range.min().bytes().length : mismatch;
    start = coordinate(range.min());
    length = distance(range.max()) + 1;
  }

  double place(Value value) {
    return distance(value) / length;
  }

  Value valueAt(double place) {
    // Added in halves, as the offset may exceed the greatest long.
    double offset = Math.floor(place * length);
    long coordinate = start + (long) Math.floor(offset / 2) + (long) Math.ceil(offset / 2);
    Value value =
        text
            ? Value.of(
                ByteBuffer.allocate(prefix + TEXT_DIGITS)
                    .put(range.min().bytes(), 0, prefix)
                    .putInt((int) coordinate)
                    .array())
            : Value.of(coordinate);
    return value.compareTo(range.min()) < 0
        ? range.min()
        : value.compareTo(range.max()) > 0 ? range.max() : value;
  }

  private double distance(Value value) {
    long difference = coordinate(value) - start;
    return difference >= 0 ? (double) difference : (double) difference + 0x1p64;
  }

  private long coordinate(Value value) {
    if (!text) {
      return value.number();
    }
    byte[] digits =
        Arrays.copyOfRange(
            value.bytes(), Math.min(prefix, value.bytes().length), prefix + TEXT_DIGITS);
    return Integer.toUnsignedLong(ByteBuffer.wrap(digits).getInt());
  }
}
