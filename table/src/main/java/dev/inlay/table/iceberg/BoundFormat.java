package dev.inlay.table.iceberg;

import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.TextBounds;
import dev.inlay.table.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Single values as manifests store them. */
final class BoundFormat {
  private static final int UUID_BYTES = 16;

  private BoundFormat() {}

  /** The two ends of a range, in a manifest's encoding; null where none can be given. */
  record Ends(@Nullable ByteBuffer lower, @Nullable ByteBuffer upper) {}

  /** A bound keeps the width that its column had when it was written. */
  static @Nullable Value read(Column column, byte[] bound) {
    KeyOrder order = column.type().order();
    if (order.isNumeric() && bound.length == 0) {
      return null;
    } else if (bound.length == Integer.BYTES && order == KeyOrder.DOUBLE) {
      return KeyOrder.FLOAT.value(bound);
    } else if (bound.length == Integer.BYTES && column.type().domain().startsWith("timestamp")) {
      // A date that became a timestamp has another unit.
      return null;
    }
    return order.value(bound);
  }

  /** Converts a plain-encoded value of a file's leaf to the table's type, which may be wider. */
  static ByteBuffer write(Type type, ParquetSchema.Leaf leaf, ByteBuffer plain) {
    ByteBuffer value = plain.slice().order(ByteOrder.LITTLE_ENDIAN);
    boolean narrow = value.remaining() == Integer.BYTES;
    return switch (type.typeId()) {
      case LONG -> Conversions.toByteBuffer(type, integer(value));
      case INTEGER -> Conversions.toByteBuffer(type, Math.toIntExact(integer(value)));
      case DOUBLE ->
          Conversions.toByteBuffer(type, narrow ? (double) value.getFloat() : value.getDouble());
      case DECIMAL -> {
        BigInteger unscaled =
            leaf.type().order() == KeyOrder.SIGNED
                ? BigInteger.valueOf(integer(value))
                : value.hasRemaining()
                    ? new BigInteger(ByteBuffers.toByteArray(value))
                    : BigInteger.ZERO;
        yield ByteBuffer.wrap(unscaled.toByteArray());
      }
      default -> ByteBuffers.copy(value);
    };
  }

  private static long integer(ByteBuffer value) {
    return value.remaining() == Integer.BYTES ? value.getInt() : value.getLong();
  }

  /** What a manifest can keep of exact bounds, given at most so many characters or bytes. */
  static Ends keep(Type type, ByteBuffer min, ByteBuffer max, int length) {
    return switch (type.typeId()) {
      case STRING -> new Ends(TextBounds.lower(min, length), TextBounds.upper(max, length));
      case BINARY ->
          new Ends(
              BinaryUtil.truncateBinaryMin(min, length), BinaryUtil.truncateBinaryMax(max, length));
      case UUID -> uuids(min, max);
      default -> new Ends(min, max);
    };
  }

  /**
   * Iceberg's Java library compares a UUID as two signed halves, Parquet and other readers as
   * unsigned bytes. Bounds must hold in both orders, or one side skips rows that match.
   */
  private static Ends uuids(ByteBuffer min, ByteBuffer max) {
    if (min.remaining() != UUID_BYTES || max.remaining() != UUID_BYTES) {
      return new Ends(null, null);
    }
    UUID low = UUIDUtil.convert(min.duplicate());
    UUID high = UUIDUtil.convert(max.duplicate());
    long from = low.getMostSignificantBits();
    long to = high.getMostSignificantBits();
    if (from == to && haveOneSign(low.getLeastSignificantBits(), high.getLeastSignificantBits())) {
      return new Ends(min, max);
    }
    return haveOneSign(from, to) && haveOneSign(from - 1, from) && haveOneSign(to, to + 1)
        ? new Ends(
            UUIDUtil.convertToByteBuffer(new UUID(from - 1, 0)),
            UUIDUtil.convertToByteBuffer(new UUID(to + 1, 0)))
        : new Ends(null, null);
  }

  private static boolean haveOneSign(long a, long b) {
    return (a ^ b) >= 0;
  }
}
