package dev.inlay.stats;

import dev.inlay.table.Bounds;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import java.util.Arrays;

/** Finds a value part of the way through a range. */
final class Interpolation {
  /** As many bytes as a double holds exactly. */
  private static final int DIGITS = 6;

  private Interpolation() {}

  /**
   * The fraction is at least 0 and below 1. Whole numbers are equally likely, both ends included.
   */
  static Value at(Bounds.Range range, double fraction, KeyOrder order) {
    long min = range.min().number();
    long max = range.max().number();
    Value value;
    if (!order.isNumeric()) {
      value = Value.of(bytesAt(range.min().bytes(), range.max().bytes(), fraction));
    } else if (order.isFloating()
        && Double.isFinite(toDouble(min))
        && Double.isFinite(toDouble(max))) {
      double between = toDouble(min) * (1 - fraction) + toDouble(max) * fraction;
      value = Value.of(KeyOrder.DOUBLE.number(Double.doubleToLongBits(between)));
    } else {
      value = Value.of(numberAt(min, max, fraction));
    }
    return value.compareTo(range.min()) < 0
        ? range.min()
        : value.compareTo(range.max()) > 0 ? range.max() : value;
  }

  private static long numberAt(long min, long max, double fraction) {
    long width = max - min;
    // A width that overflows is so large that rounding does not matter.
    return width >= 0
        ? min + (long) ((width + 1.0) * fraction)
        : (long) (min * (1 - fraction) + max * fraction);
  }

  /** {@link KeyOrder}'s mapping of a double's bits is its own inverse. */
  private static double toDouble(long number) {
    return Double.longBitsToDouble(number ^ (number >> 63 >>> 1));
  }

  /** Reads the bytes after the common prefix as digits of a number. */
  private static byte[] bytesAt(byte[] min, byte[] max, double fraction) {
    int prefix = Arrays.mismatch(min, max);
    if (prefix < 0) {
      return min;
    }
    long digits = numberAt(digits(min, prefix), digits(max, prefix), fraction);
    byte[] value = Arrays.copyOf(min, prefix + DIGITS);
    for (int i = value.length - 1; i >= prefix; i--, digits >>= Byte.SIZE) {
      value[i] = (byte) digits;
    }
    return value;
  }

  /** The next few bytes as a number that keeps their order. */
  static long digits(byte[] bytes, int from) {
    long digits = 0;
    for (int i = from; i < from + DIGITS; i++) {
      digits = digits << Byte.SIZE | (i < bytes.length ? bytes[i] & 0xFF : 0);
    }
    return digits;
  }
}
