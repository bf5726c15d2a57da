package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterKeys;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * What planning needs of one file, so that its footer need not be kept.
 *
 * @param box by the table's own statistics
 * @param signature equal for files that merge exactly
 * @param dataBytes what its rows are expected to take once rewritten: no footer or indexes, and
 *     better encodings
 * @param weight what its rows take in memory while they are encoded
 */
record FileFacts(
    DataFile file,
    Box box,
    String signature,
    long dataBytes,
    long weight,
    List<RowGroupFacts> rowGroups) {
  private static final int WEIGHT_PER_ENTRY = 32;
  private static final double MANY_DELETES = 0.05;

  /** The least that must be read of a chunk, since codecs work in blocks. */
  private static final int BLOCK_BYTES = 1 << 16;

  /**
   * A row group with rows. Of its {@code keyBytes}, {@code entryBytes} are read before the first
   * rows can be decoded.
   */
  record RowGroupFacts(DataFile file, int index, Box box, long keyBytes, long entryBytes) {
    long rows() {
      return box.rows();
    }
  }

  static FileFacts of(
      DataFile file,
      ParquetFooter footer,
      Snapshot snapshot,
      List<Column> keys,
      boolean deltaEncodings,
      int partition) {
    long dataBytes = 0;
    long weight = WEIGHT_PER_ENTRY * file.rows();
    List<RowGroupFacts> rowGroups = new ArrayList<>();
    for (int index = 0; index < footer.rowGroups().size(); index++) {
      RowGroup group = footer.rowGroups().get(index);
      for (ParquetSchema.Leaf leaf : footer.schema().leaves()) {
        ColumnMetaData chunk = group.getColumns().get(leaf.index()).getMeta_data();
        dataBytes +=
            ChunkSize.rewritten(chunk, leaf, deltaEncodings) + chunk.getBloom_filter_length();
        weight +=
            chunk.getTotal_uncompressed_size()
                + (leaf.maxRepetition() > 0 ? WEIGHT_PER_ENTRY * chunk.getNum_values() : 0);
      }
      if (group.getNum_rows() > 0) {
        rowGroups.add(rowGroup(file, footer, index, keys, partition));
      }
    }
    Box box =
        new Box(
            file.rows(),
            keys.stream()
                .map(key -> file.bounds().get(snapshot.boundedColumns().indexOf(key)))
                .toList(),
            rowGroups.stream().mapToLong(group -> group.box.nulls()).reduce(0, (a, b) -> a | b),
            partition);
    Projection projection = file.projection(footer);
    String signature =
        projection.schema().signature()
            + "\0"
            + projection.keepsParquetMrInt96(footer)
            + "\0"
            + FooterKeys.signature(projection.keyValues());
    double live = file.rows() == 0 ? 1 : (double) file.liveRows() / file.rows();
    return new FileFacts(
        file,
        box,
        signature.intern(),
        Math.max(1, (long) (live * Math.min(dataBytes, file.bytes()))),
        weight,
        rowGroups);
  }

  private static RowGroupFacts rowGroup(
      DataFile file, ParquetFooter footer, int index, List<Column> keys, int partition) {
    RowGroup group = footer.rowGroups().get(index);
    long keyBytes = 0;
    long entryBytes = 0;
    long nulls = -1;
    for (int key = 0; key < keys.size(); key++) {
      ParquetSchema.Leaf leaf = footer.schema().find(keys.get(key));
      if (leaf != null) {
        ColumnMetaData chunk = group.getColumns().get(leaf.index()).getMeta_data();
        if (chunk.isSetStatistics()
            && chunk.getStatistics().isSetNull_count()
            && chunk.getStatistics().getNull_count() == 0) {
          nulls &= ~(1L << key);
        }
        keyBytes += chunk.getTotal_compressed_size();
        entryBytes +=
            Math.min(
                chunk.getTotal_compressed_size(), ChunkSize.dictionaryBytes(chunk) + BLOCK_BYTES);
      }
    }
    return new RowGroupFacts(
        file,
        index,
        new Box(
            group.getNum_rows(),
            keys.stream().map(key -> footer.bounds(group, key)).toList(),
            nulls,
            partition),
        keyBytes,
        entryBytes);
  }

  /** Every query pays for reading and dropping these rows, however well the file is laid out. */
  boolean hasManyDeletes() {
    return file.deleted().count() > MANY_DELETES * file.rows();
  }

  static List<RowGroupFacts> rowGroups(List<FileFacts> files) {
    return files.stream().flatMap(file -> file.rowGroups.stream()).toList();
  }

  static List<Box> boxes(List<FileFacts> files) {
    return files.stream().map(FileFacts::box).toList();
  }

  static long rows(List<FileFacts> files) {
    return files.stream().mapToLong(file -> file.box.rows()).sum();
  }

  static long dataBytes(List<FileFacts> files) {
    return files.stream().mapToLong(FileFacts::dataBytes).sum();
  }

  static long weight(List<FileFacts> files) {
    return files.stream().mapToLong(file -> file.weight).sum();
  }
}
