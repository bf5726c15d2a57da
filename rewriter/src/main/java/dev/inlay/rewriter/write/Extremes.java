package dev.inlay.rewriter.write;

import static java.util.Objects.requireNonNull;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.KeyOrder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.format.Type;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** A least and a greatest value, plain-encoded, with NaN left out. */
final class Extremes {
  private static final int BEGINNING_BYTES = 4096;
  private static final int RAISABLE_WITHIN = 128;

  private final KeyOrder order;
  private final byte[] min;
  private final byte[] max;

  private Extremes(KeyOrder order, byte[] min, byte[] max) {
    this.order = order;
    this.min = min;
    this.max = max;
  }

  /** Returns null if no value has a place in the column's order. */
  static @Nullable Extremes of(Physical physical, long[] values, int count, TextPool texts) {
    KeyOrder order = physical.order();
    if (count == 0 || order == KeyOrder.NONE) {
      return null;
    } else if (order == KeyOrder.BYTES) {
      return ofBytes(values, count, texts, physical.width() == 0);
    } else if (!physical.isText()) {
      return order == KeyOrder.SIGNED
          ? ofSigned(physical, values, count)
          : ofNumbers(physical, values, count);
    }
    Extremes all = null;
    for (int at = 0; at < count; at++) {
      byte[] text = texts.copy((int) values[at]);
      all = union(all, order.value(text) == null ? null : new Extremes(order, text, text));
    }
    return all;
  }

  private static Extremes ofBytes(long[] ids, int count, TextPool texts, boolean variableLength) {
    int least = (int) ids[0];
    int greatest = least;
    long leastHead = texts.head(least);
    long greatestHead = leastHead;
    for (int at = 1; at < count; at++) {
      int id = (int) ids[at];
      long head = texts.head(id);
      if (head <= leastHead && texts.compare(id, least) < 0) {
        least = id;
        leastHead = head;
      } else if (head >= greatestHead && texts.compare(id, greatest) > 0) {
        greatest = id;
        greatestHead = head;
      }
    }
    return variableLength
        ? new Extremes(KeyOrder.BYTES, beginning(texts, least), beginning(texts, greatest))
        : new Extremes(KeyOrder.BYTES, texts.copy(least), texts.copy(greatest));
  }

  /** Enough of a huge text for {@link #truncated} to give the same bounds as from all of it. */
  private static byte[] beginning(TextPool texts, int id) {
    byte[] data = texts.data();
    int from = texts.from(id);
    int end = from + BEGINNING_BYTES;
    // Truncation needs an early character that it can raise, and ASCII is one that is easy to spot.
    boolean cut =
        texts.length(id) > BEGINNING_BYTES + 4
            && IntStream.range(from, from + RAISABLE_WITHIN)
                .anyMatch(at -> data[at] >= 0 && data[at] < 0x7F);
    while (cut && end < from + BEGINNING_BYTES + 4 && (data[end] & 0xC0) == 0x80) {
      end++;
    }
    return cut ? Arrays.copyOfRange(data, from, end) : texts.copy(id);
  }

  private static Extremes ofSigned(Physical physical, long[] values, int count) {
    long[] range = Batch.range(values, count);
    return new Extremes(KeyOrder.SIGNED, physical.plain(range[0]), physical.plain(range[1]));
  }

  private static @Nullable Extremes ofNumbers(Physical physical, long[] values, int count) {
    KeyOrder order = physical.order();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    long leastBits = values[0];
    long greatestBits = values[0];
    for (int at = 0; at < count; at++) {
      long number = order.number(values[at]);
      if (number < least) {
        least = number;
        leastBits = values[at];
      }
      if (number > greatest && (number != KeyOrder.NAN || !order.isFloating())) {
        greatest = number;
        greatestBits = values[at];
      }
    }
    if (order.isFloating()) {
      // The format asks that a zero bound cover both zeros.
      leastBits =
          least == 0 ? Long.MIN_VALUE >> (Long.SIZE - Byte.SIZE * physical.width()) : leastBits;
      greatestBits = greatest == 0 ? 0 : greatestBits;
    }
    return least > greatest
        ? null
        : new Extremes(order, physical.plain(leastBits), physical.plain(greatestBits));
  }

  static @Nullable Extremes union(@Nullable Extremes a, @Nullable Extremes b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return new Extremes(
        a.order, a.compareMin(b) <= 0 ? a.min : b.min, a.compareMax(b) >= 0 ? a.max : b.max);
  }

  /**
   * Bounds that still hold, cut to about {@code length} bytes where the type allows. Valid UTF-8
   * stays valid.
   */
  Extremes truncated(Physical physical, int length) {
    if (physical.type() != Type.BYTE_ARRAY
        || order != KeyOrder.BYTES
        || Math.max(min.length, max.length) <= length) {
      return this;
    }
    BinaryTruncator truncator =
        BinaryTruncator.getTruncator(Types.required(PrimitiveTypeName.BINARY).named("value"));
    return new Extremes(
        order,
        truncator.truncateMin(Binary.fromConstantByteArray(min), length).getBytes(),
        truncator.truncateMax(Binary.fromConstantByteArray(max), length).getBytes());
  }

  int compareMin(Extremes other) {
    return compare(min, other.min);
  }

  int compareMax(Extremes other) {
    return compare(max, other.max);
  }

  ByteBuffer min() {
    return ByteBuffer.wrap(min);
  }

  ByteBuffer max() {
    return ByteBuffer.wrap(max);
  }

  private int compare(byte[] a, byte[] b) {
    return order == KeyOrder.BYTES
        ? Arrays.compareUnsigned(a, b)
        : requireNonNull(order.value(a)).compareTo(requireNonNull(order.value(b)));
  }
}
