package dev.inlay.table;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.LocalInputFile;

/** Builds Parquet files that have a footer and no pages, which is all that this module reads. */
public final class FakeParquet {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  private final FileMetaData metadata;
  private final List<SchemaElement> leaves;

  public FakeParquet(SchemaElement... leaves) {
    this.leaves = List.of(leaves);
    List<SchemaElement> schema = new ArrayList<>(this.leaves);
    schema.add(0, new SchemaElement("schema").setNum_children(leaves.length));
    metadata = new FileMetaData(1, schema, 0, new ArrayList<>());
  }

  public static SchemaElement leaf(String name, Type type) {
    return new SchemaElement(name).setType(type).setRepetition_type(FieldRepetitionType.OPTIONAL);
  }

  public static byte[] int64(long value) {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  public static byte[] int32(int value) {
    return Arrays.copyOf(int64(value), 4);
  }

  public static Statistics range(byte[] min, byte[] max) {
    return new Statistics().setMin_value(min).setMax_value(max).setNull_count(0);
  }

  /** Adds a row group with statistics, or null, for each leaf. */
  public FakeParquet group(long rows, Statistics... statistics) {
    List<ColumnChunk> chunks = new ArrayList<>();
    for (int index = 0; index < leaves.size(); index++) {
      SchemaElement leaf = leaves.get(index);
      ColumnMetaData chunk =
          new ColumnMetaData(
              leaf.getType(),
              List.of(Encoding.PLAIN),
              List.of(leaf.getName()),
              CompressionCodec.UNCOMPRESSED,
              rows,
              0,
              0,
              MAGIC.length);
      chunks.add(new ColumnChunk(0).setMeta_data(chunk.setStatistics(statistics[index])));
    }
    metadata.addToRow_groups(new RowGroup(chunks, 0, rows));
    return this;
  }

  public FakeParquet with(String key, String value) {
    metadata.addToKey_value_metadata(new KeyValue(key).setValue(value));
    return this;
  }

  public FileMetaData metadata() {
    return metadata;
  }

  public byte[] bytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(MAGIC);
    Util.writeFileMetaData(metadata, out);
    out.write(int32(out.size() - MAGIC.length));
    out.write(MAGIC);
    return out.toByteArray();
  }

  public Path write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes());
  }

  public static ParquetFooter footerOf(Path file) {
    return new FooterReader().read(file.toString(), new LocalInputFile(file));
  }
}
