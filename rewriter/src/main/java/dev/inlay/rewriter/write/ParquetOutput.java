package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.table.FooterBytes;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes one Parquet file: row groups as they come, then the indexes, bloom filters and footer. Not
 * thread-safe.
 */
public final class ParquetOutput implements Closeable {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  private final Transaction.NewFile file;
  private final FileFormat format;
  private final OutputStream out;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<EncodedChunk> chunks = new ArrayList<>();
  private final List<ColumnChunk> chunkEntries = new ArrayList<>();
  private long position;
  private long rows;

  public ParquetOutput(Transaction.NewFile file, FileFormat format) throws IOException {
    this.file = file;
    this.format = format;
    out = file.output().create(0);
  }

  /** Appends a row group; the bytes are its chunks, in the schema's order. */
  public void append(Buffer bytes, List<EncodedChunk> columns, long groupRows) throws IOException {
    if (position == 0) {
      out.write(MAGIC);
      position = MAGIC.length;
    }
    out.write(bytes.data(), 0, bytes.size());
    List<ColumnChunk> entries = new ArrayList<>();
    long uncompressed = 0;
    for (EncodedChunk chunk : columns) {
      chunk.moveBy(position);
      entries.add(new ColumnChunk(0).setMeta_data(chunk.metadata));
      uncompressed += chunk.metadata.getTotal_uncompressed_size();
    }
    rowGroups.add(
        new RowGroup(entries, uncompressed, groupRows)
            .setFile_offset(position)
            .setTotal_compressed_size(bytes.size()));
    chunks.addAll(columns);
    chunkEntries.addAll(entries);
    position += bytes.size();
    rows += groupRows;
  }

  /** Completes and closes the file. */
  public WrittenFile finish() throws IOException {
    Buffer tail = new Buffer();
    writeIndexes(tail);
    FileMetaData footer =
        new FileMetaData(1, format.schema().elements().subList(0, 1), rows, rowGroups)
            .setCreated_by(format.createdBy());
    format
        .keyValues()
        .forEach((key, value) -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
    footer.setColumn_orders(
        Collections.nCopies(
            format.columns().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    byte[] serialized = FooterBytes.serialize(footer, format.schema());
    tail.write(serialized);
    tail.writeInt(serialized.length);
    tail.write(MAGIC);
    out.write(tail.data(), 0, tail.size());
    out.close();
    return new WrittenFile(
        file,
        position + tail.size(),
        rows,
        format.schema(),
        rowGroups.stream().map(RowGroup::getFile_offset).toList(),
        IntStream.range(0, format.columns().size()).mapToObj(this::summarize).toList());
  }

  /** Each kind lies together, so that a reader fetches what it needs in one request. */
  private void writeIndexes(Buffer tail) throws IOException {
    for (int at = 0; at < chunks.size(); at++) {
      Buffer filter = chunks.get(at).bloomFilter;
      if (filter != null) {
        chunks
            .get(at)
            .metadata
            .setBloom_filter_offset(position)
            .setBloom_filter_length(filter.size());
        out.write(filter.data(), 0, filter.size());
        position += filter.size();
      }
    }
    for (int at = 0; at < chunks.size(); at++) {
      int start = tail.size();
      if (chunks.get(at).columnIndex != null) {
        Util.writeColumnIndex(chunks.get(at).columnIndex, tail);
        chunkEntries
            .get(at)
            .setColumn_index_offset(position + start)
            .setColumn_index_length(tail.size() - start);
      }
    }
    for (int at = 0; at < chunks.size(); at++) {
      int start = tail.size();
      Util.writeOffsetIndex(chunks.get(at).offsetIndex, tail);
      chunkEntries
          .get(at)
          .setOffset_index_offset(position + start)
          .setOffset_index_length(tail.size() - start);
    }
  }

  private WrittenFile.ColumnSummary summarize(int column) {
    long bytes = 0;
    long values = 0;
    long nulls = 0;
    long nans = 0;
    Extremes extremes = null;
    for (int at = column; at < chunks.size(); at += format.columns().size()) {
      ColumnMetaData chunk = chunks.get(at).metadata;
      bytes += chunk.getTotal_compressed_size();
      values += chunk.getNum_values();
      nulls += chunk.getStatistics().getNull_count();
      nans += chunk.getStatistics().getNan_count();
      extremes = Extremes.union(extremes, chunks.get(at).extremes);
    }
    return new WrittenFile.ColumnSummary(
        bytes,
        values,
        nulls,
        nans,
        extremes == null ? null : extremes.min(),
        extremes == null ? null : extremes.max());
  }

  /** Abandons the file unless it is finished. */
  @Override
  public void close() throws IOException {
    out.close();
  }
}
