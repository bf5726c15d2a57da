package dev.inlay.rewriter.column;

import dev.inlay.table.InlayException;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/**
 * How one leaf's values are held in a {@link Batch}: as their own bits in a long if they fit, else
 * as ids of texts.
 *
 * @param width the bytes of a plain-encoded value; 0 if each has its own length
 */
public record Physical(ParquetSchema.Leaf leaf, int width, boolean isText, boolean bigEndian) {
  private static final int INT96_BYTES = 12;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  public static Physical of(ParquetSchema.Leaf leaf) {
    return switch (leaf.element().getType()) {
      case BOOLEAN -> new Physical(leaf, 1, false, false);
      case INT32, FLOAT -> new Physical(leaf, Integer.BYTES, false, false);
      case INT64, DOUBLE -> new Physical(leaf, Long.BYTES, false, false);
      case INT96 -> new Physical(leaf, INT96_BYTES, true, false);
      case BYTE_ARRAY -> new Physical(leaf, 0, true, false);
      case FIXED_LEN_BYTE_ARRAY -> {
        int width = leaf.element().getType_length();
        if (width <= 0) {
          throw InlayException.refused(
              "Column "
                  + leaf.name()
                  + " has the invalid fixed length "
                  + width
                  + ". Write its files again.");
        }
        KeyOrder order = leaf.type().order();
        yield new Physical(
            leaf, width, width > Long.BYTES || !order.isNumeric(), order == KeyOrder.SHORT_DECIMAL);
      }
    };
  }

  /** A stored leaf that is read for a new one of this type. */
  public static Physical readAs(ParquetSchema.Leaf stored, Type wanted) {
    return stored.element().getType() == Type.INT96 && wanted == Type.INT64
        ? new Physical(stored, INT96_BYTES, false, false)
        : of(stored);
  }

  public Type type() {
    return leaf.element().getType();
  }

  public KeyOrder order() {
    return leaf.type().order();
  }

  public int maxRepetition() {
    return leaf.maxRepetition();
  }

  public int maxDefinition() {
    return leaf.maxDefinition();
  }

  /** Reads plain-encoded numbers, sign-extended. The source needs {@link Buffer#SLACK}. */
  public void decode(byte[] source, int at, long[] values, int from, int count) {
    if (width == INT96_BYTES) {
      decodeMicros(source, at, values, from, count);
      return;
    }
    int unused = Long.SIZE - Byte.SIZE * width;
    for (int i = 0; i < count; i++) {
      long bits = Buffer.getLong(source, at + i * width);
      values[from + i] = (bigEndian ? Long.reverseBytes(bits) : bits << unused) >> unused;
    }
  }

  /** An INT96 is the nanoseconds of the day, then the Julian day. Spark cuts them the same way. */
  private static void decodeMicros(byte[] source, int at, long[] values, int from, int count) {
    for (int i = 0; i < count; i++) {
      int start = at + i * INT96_BYTES;
      long day = Buffer.getInt(source, start + Long.BYTES) - JULIAN_DAY_OF_1970;
      values[from + i] = day * MICROS_PER_DAY + Buffer.getLong(source, start) / 1000;
    }
  }

  /** Appends numbers in the plain encoding. */
  public void encode(long[] values, int count, Buffer out) {
    int unused = Long.SIZE - Byte.SIZE * width;
    byte[] target = out.reserve((long) count * width);
    int at = out.size();
    for (int i = 0; i < count; i++) {
      Buffer.putLong(
          target, at + i * width, bigEndian ? Long.reverseBytes(values[i] << unused) : values[i]);
    }
    out.resize(at + count * width);
  }

  /** One number in the plain encoding. */
  public byte[] plain(long value) {
    byte[] bytes = new byte[Long.BYTES];
    Buffer.putLong(
        bytes, 0, bigEndian ? Long.reverseBytes(value << (Long.SIZE - Byte.SIZE * width)) : value);
    return Arrays.copyOf(bytes, width);
  }
}
