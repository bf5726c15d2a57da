package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Turns the prefix and byte-stream-split encodings into the plain one, through parquet-java's
 * readers.
 */
final class RareEncodings {
  private final Buffer plain = new Buffer();
  private @Nullable ValuesReader previous;

  /** Replaces the page by its values, which start at {@code from}. */
  void toPlain(Page page, int from, int count, String encoding, Physical physical)
      throws IOException {
    Type type = physical.type();
    PrimitiveTypeName name =
        type == Type.BYTE_ARRAY ? PrimitiveTypeName.BINARY : PrimitiveTypeName.valueOf(type.name());
    ColumnDescriptor column =
        new ColumnDescriptor(
            new String[] {"value"},
            Types.required(name).length(physical.width()).named("value"),
            0,
            0);
    ValuesReader reader = Encoding.valueOf(encoding).getValuesReader(column, ValuesType.VALUES);
    // A copy, since the reader keeps its last value as a view of these bytes.
    byte[] encoded = Arrays.copyOfRange(page.require(page.size()), from, page.size());
    reader.initFromPage(count, ByteBufferInputStream.wrap(ByteBuffer.wrap(encoded)));
    // Old writers let a page's first string share a prefix with the last one before it.
    if (reader instanceof RequiresPreviousReader sequential && previous != null) {
      sequential.setPreviousReader(previous);
    }
    previous = reader;
    plain.resize(0);
    for (int i = 0; i < count; i++) {
      switch (type) {
        case INT32 -> plain.writeInt(reader.readInteger());
        case FLOAT -> plain.writeInt(Float.floatToRawIntBits(reader.readFloat()));
        case INT64 -> writeLong(reader.readLong());
        case DOUBLE -> writeLong(Double.doubleToRawLongBits(reader.readDouble()));
        default -> writeBytes(reader.readBytes(), physical.width());
      }
    }
    page.replace(plain);
  }

  private void writeLong(long bits) {
    plain.writeInt((int) bits);
    plain.writeInt((int) (bits >>> Integer.SIZE));
  }

  private void writeBytes(Binary value, int width) throws IOException {
    if (width == 0) {
      plain.writeInt(value.length());
    } else if (value.length() != width) {
      throw new IOException("a value does not have its column's fixed length");
    }
    value.writeTo(plain);
  }
}
