package dev.inlay.table;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A value in the form that {@link KeyOrder} gives it: a signed number, or bytes that compare
 * unsigned.
 */
public final class Value implements Comparable<Value> {
  private static final byte[] NO_BYTES = {};

  private final long number;
  private final byte[] bytes;

  private Value(long number, byte[] bytes) {
    this.number = number;
    this.bytes = bytes;
  }

  public static Value of(long number) {
    return new Value(number, NO_BYTES);
  }

  /** Keeps the array, which must not change afterwards. */
  public static Value of(byte[] bytes) {
    return new Value(0, bytes);
  }

  public long number() {
    return number;
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(Value other) {
    return number != other.number
        ? Long.compare(number, other.number)
        : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value && compareTo(value) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(number) + Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return bytes.length == 0 ? Long.toString(number) : HexFormat.of().formatHex(bytes);
  }
}
