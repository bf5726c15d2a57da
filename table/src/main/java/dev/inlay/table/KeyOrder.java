package dev.inlay.table;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's sort order for a type, as a lossless mapping to signed numbers or to unsigned bytes.
 *
 * <p>Widths of one family map to the same values (INT32 and INT64; the three floats; decimals of up
 * to 18 digits), so bounds stay comparable when a column was widened. Both zeros map to one number,
 * and NaN to {@link #NAN}.
 */
public enum KeyOrder {
  /** Booleans, signed integers, dates, times, timestamps, and decimals stored as integers. */
  SIGNED,
  UNSIGNED_32,
  UNSIGNED_64,
  FLOAT_16,
  FLOAT,
  DOUBLE,
  /** A big-endian decimal of at most 18 digits. */
  SHORT_DECIMAL,
  /** A big-endian decimal of any length. */
  LONG_DECIMAL,
  /** Strings, UUIDs and raw bytes. */
  BYTES,
  /** Parquet defines no order, so statistics prune nothing. */
  NONE;

  /** The number of every NaN, above infinity's. */
  public static final long NAN = Long.MAX_VALUE;

  /** Whether values map to numbers rather than bytes. */
  public boolean isNumeric() {
    return this != LONG_DECIMAL && this != BYTES && this != NONE;
  }

  public boolean isFloating() {
    return this == FLOAT_16 || this == FLOAT || this == DOUBLE;
  }

  /** Maps the bits of a fixed-width value, sign-extended from its physical width. */
  public long number(long bits) {
    return switch (this) {
      case UNSIGNED_32 -> bits & 0xFFFF_FFFFL;
      case UNSIGNED_64 -> bits ^ Long.MIN_VALUE;
      case FLOAT_16 -> ordered(halfToDouble((int) bits));
      case FLOAT -> ordered(Float.intBitsToFloat((int) bits));
      case DOUBLE -> ordered(Double.longBitsToDouble(bits));
      default -> bits;
    };
  }

  /** Maps a plain-encoded value of a numeric order. */
  public long number(byte[] data, int from, int length) {
    if (length == 0) {
      return 0;
    }
    boolean bigEndian = this == SHORT_DECIMAL;
    long bits = data[bigEndian ? from : from + length - 1];
    for (int i = 1; i < length; i++) {
      bits = bits << 8 | (data[bigEndian ? from + i : from + length - 1 - i] & 0xFF);
    }
    return number(bits);
  }

  /** Maps a plain-encoded value of an order that is not numeric, into a new array. */
  public byte[] bytes(byte[] data, int from, int length) {
    if (this != LONG_DECIMAL) {
      return Arrays.copyOfRange(data, from, from + length);
    }
    // Sign and length lead, so that encodings of different widths compare by value.
    byte[] digits = length == 0 ? new byte[1] : new BigInteger(data, from, length).toByteArray();
    int magnitude = digits[0] < 0 ? -digits.length : digits.length;
    return ByteBuffer.allocate(Integer.BYTES + digits.length)
        .putInt(magnitude ^ Integer.MIN_VALUE)
        .put(digits)
        .array();
  }

  /** Maps a plain-encoded bound; null if it is NaN or this type has no order. */
  public @Nullable Value value(byte[] plain) {
    if (!isNumeric()) {
      return this == NONE ? null : Value.of(bytes(plain, 0, plain.length));
    }
    long number = number(plain, 0, plain.length);
    return isFloating() && number == NAN ? null : Value.of(number);
  }

  private static long ordered(double value) {
    long bits = Double.doubleToRawLongBits(value + 0.0);
    return Double.isNaN(value) ? NAN : bits ^ (bits >> 63 >>> 1);
  }

  private static double halfToDouble(int half) {
    int exponent = half >> 10 & 31;
    int fraction = half & 1023;
    double magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((double) fraction, -24);
          case 31 -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
          default -> Math.scalb((double) (fraction + 1024), exponent - 25);
        };
    return (half & 0x8000) == 0 ? magnitude : -magnitude;
  }
}
