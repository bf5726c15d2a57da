package dev.inlay.table.partition;

import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Takes values from the form in which Inlay compares them to the one that Iceberg's transforms
 * take.
 */
public final class IcebergValues {
  private IcebergValues() {}

  public static Object of(Column column, Type type, Value value) {
    byte[] bytes = value.bytes();
    ByteBuffer plain;
    if (column.type().order() == KeyOrder.LONG_DECIMAL) {
      plain = ByteBuffer.wrap(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length));
    } else if (column.type().order().isNumeric()) {
      plain =
          ByteBuffer.allocate(Long.BYTES)
              .order(
                  type instanceof Types.DecimalType
                      ? ByteOrder.BIG_ENDIAN
                      : ByteOrder.LITTLE_ENDIAN)
              .putLong(0, value.number());
    } else {
      plain = ByteBuffer.wrap(bytes);
    }
    return Conversions.fromByteBuffer(type, plain);
  }
}
