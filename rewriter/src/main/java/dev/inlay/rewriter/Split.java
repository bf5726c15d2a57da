package dev.inlay.rewriter;

import dev.inlay.table.DataFile;
import dev.inlay.table.DeletedRows;
import dev.inlay.table.ParquetFooter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Consecutive row groups that one thread routes, in batches. Small files share a split, so that
 * batches stay large.
 *
 * @param firstOrdinal the rows of the group before this split
 * @param firstBatch the batches of the group before this split
 */
public record Split(List<Unit> units, long rows, long firstOrdinal, int firstBatch, int batchRows) {
  private static final int MAX_OPEN_FILES = 64;

  /**
   * A batch and its order should fit the second-level cache, yet give each bucket a worthwhile
   * segment.
   */
  private static final int MIN_BATCH_ROWS = 1 << 16;

  private static final int MAX_BATCH_ROWS = 1 << 19;
  private static final int ROWS_PER_SEGMENT = 128;
  private static final int DECODED_BYTES_PER_ENTRY = 14;

  /**
   * A row group with rows; {@code widestColumnBytes} is the most that one of its columns takes when
   * decoded.
   */
  public record Unit(
      DataFile file, int rowGroup, long firstRow, long rows, long widestColumnBytes) {}

  static List<Unit> units(DataFile file, ParquetFooter footer) {
    List<Unit> units = new ArrayList<>();
    long firstRow = 0;
    for (int at = 0; at < footer.rowGroups().size(); at++) {
      RowGroup group = footer.rowGroups().get(at);
      long widest = DECODED_BYTES_PER_ENTRY * group.getNum_rows();
      for (ColumnChunk column : group.getColumns()) {
        ColumnMetaData chunk = column.getMeta_data();
        widest =
            Math.max(
                widest,
                chunk.getTotal_uncompressed_size()
                    + DECODED_BYTES_PER_ENTRY * chunk.getNum_values());
      }
      if (group.getNum_rows() > 0) {
        units.add(new Unit(file, at, firstRow, group.getNum_rows(), widest));
      }
      firstRow += group.getNum_rows();
    }
    return units;
  }

  static List<Split> of(List<Unit> units, int buckets, long batchBytes) {
    long wantedRows =
        Math.max(MIN_BATCH_ROWS, Math.min(MAX_BATCH_ROWS, (long) buckets * ROWS_PER_SEGMENT));
    List<Split> splits = new ArrayList<>();
    long ordinal = 0;
    int batch = 0;
    for (int from = 0, to; from < units.size(); from = to) {
      long rows = 0;
      long bytes = 0;
      long widestRow = 1;
      for (to = from;
          to < units.size()
              && to - from < MAX_OPEN_FILES
              && rows < wantedRows / 2
              && bytes < batchBytes;
          to++) {
        Unit unit = units.get(to);
        rows += unit.rows;
        bytes += unit.widestColumnBytes;
        widestRow = Math.max(widestRow, unit.widestColumnBytes / unit.rows);
      }
      long limit = Math.max(1, Math.min(wantedRows, batchBytes / widestRow));
      long batches = (rows + limit - 1) / limit;
      Split split =
          new Split(
              units.subList(from, to),
              rows,
              ordinal,
              batch,
              (int) ((rows + batches - 1) / batches));
      splits.add(split);
      ordinal += rows;
      batch = Math.addExact(batch, split.batches());
    }
    return splits;
  }

  /** The same rows, read through stand-ins for their files. */
  public Split withFiles(UnaryOperator<DataFile> standIn) {
    return new Split(
        units.stream()
            .map(
                unit ->
                    new Unit(
                        standIn.apply(unit.file),
                        unit.rowGroup,
                        unit.firstRow,
                        unit.rows,
                        unit.widestColumnBytes))
            .toList(),
        rows,
        firstOrdinal,
        firstBatch,
        batchRows);
  }

  int batches() {
    return Math.toIntExact((rows + batchRows - 1) / batchRows);
  }

  int rowsOfBatch(int batch) {
    return (int) Math.min(batchRows, rows - (long) batch * batchRows);
  }

  int liveRowsOfBatch(int batch) {
    long deleted =
        stretches(batch).stream().mapToLong(rows -> rows.deleted.count(rows.from, rows.to)).sum();
    return rowsOfBatch(batch) - (int) deleted;
  }

  /** Gives each deleted row of a batch this leaf. */
  void divertDeleted(int batch, int[] leaves, int leaf) {
    stretches(batch)
        .forEach(rows -> rows.deleted.mark(rows.from, rows.to, leaves, rows.firstInBatch, leaf));
  }

  /** The rows that a batch takes from one row group, by their positions in its file. */
  private record Stretch(DeletedRows deleted, long from, long to, int firstInBatch) {}

  private List<Stretch> stretches(int batch) {
    List<Stretch> stretches = new ArrayList<>();
    long start = -(long) batch * batchRows;
    for (Unit unit : units) {
      long from = Math.max(0, start);
      long to = Math.min(rowsOfBatch(batch), start + unit.rows);
      if (from < to) {
        stretches.add(
            new Stretch(
                unit.file.deleted(),
                unit.firstRow + from - start,
                unit.firstRow + to - start,
                (int) from));
      }
      start += unit.rows;
    }
    return stretches;
  }
}
