package dev.inlay.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Finds the schema in a serialized footer. Parsing and printing it again would drop annotations
 * newer than the library.
 */
public final class FooterBytes {
  private static final int SCHEMA_FIELD = 2;
  private static final byte END_OF_STRUCT = 0;

  private FooterBytes() {}

  private record Span(int from, int to) {}

  static byte[] schema(byte[] footer) throws IOException {
    Span span = findSchema(footer);
    return Arrays.copyOfRange(footer, span.from, span.to);
  }

  /** Serializes a footer with the given schema's own bytes in place of its schema. */
  public static byte[] serialize(FileMetaData metadata, ParquetSchema schema) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, out);
    byte[] footer = out.toByteArray();
    Span span = findSchema(footer);
    out.reset();
    out.write(footer, 0, span.from);
    out.write(schema.serialized());
    out.write(footer, span.to, footer.length - span.to);
    return out.toByteArray();
  }

  private static Span findSchema(byte[] footer) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(footer);
    try {
      TCompactProtocol protocol = new TCompactProtocol(new TIOStreamTransport(in));
      protocol.readStructBegin();
      for (TField field = protocol.readFieldBegin();
          field.type != END_OF_STRUCT;
          field = protocol.readFieldBegin()) {
        int from = footer.length - in.available();
        TProtocolUtil.skip(protocol, field.type);
        if (field.id == SCHEMA_FIELD) {
          return new Span(from, footer.length - in.available());
        }
      }
    } catch (TException e) {
      throw new IOException(e);
    }
    throw new IOException("no schema");
  }
}
