package dev.inlay.stats.explain;

import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/**
 * Between {@link Value}s and Parquet's plain encoding, which dictionaries and bloom filters use.
 */
final class PlainValues {
  private PlainValues() {}

  static List<Value> decode(byte[] page, int count, ParquetSchema.Leaf leaf) {
    KeyOrder order = leaf.type().order();
    ByteBuffer in = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
    List<Value> values = new ArrayList<>();
    while (values.size() < count) {
      int length =
          switch (leaf.element().getType()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case BYTE_ARRAY -> in.getInt();
            default -> leaf.element().getType_length();
          };
      int at = in.position();
      in.position(at + length);
      values.add(
          order.isNumeric()
              ? Value.of(order.number(page, at, length))
              : Value.of(order.bytes(page, at, length)));
    }
    return values;
  }

  /** True also where a value has several encodings, as zero and byte-array decimals do. */
  static boolean mayBeIn(BloomFilter filter, Value value, ParquetSchema.Leaf leaf) {
    KeyOrder order = leaf.type().order();
    Type type = leaf.element().getType();
    long number = value.number();
    if (order == KeyOrder.BYTES) {
      return filter.findHash(filter.hash(Binary.fromConstantByteArray(value.bytes())));
    } else if (type == Type.INT32) {
      return filter.findHash(filter.hash((int) number));
    } else if (type == Type.INT64) {
      // This mapping and that of doubles are their own inverses.
      return filter.findHash(filter.hash(order.number(number)));
    } else if ((type == Type.FLOAT || type == Type.DOUBLE) && number != 0) {
      double real = Double.longBitsToDouble(number ^ (number >> 63 >>> 1));
      return filter.findHash(type == Type.FLOAT ? filter.hash((float) real) : filter.hash(real));
    }
    return true;
  }
}
