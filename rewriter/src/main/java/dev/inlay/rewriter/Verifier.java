package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Codecs;
import dev.inlay.table.ByteRange;
import dev.inlay.table.DataFile;
import dev.inlay.table.DeletedRows;
import dev.inlay.table.FileSource;
import dev.inlay.table.InlayException;
import dev.inlay.table.Projection;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads files with parquet-java, which shares no decoding with the rewriter, and compares what it
 * finds.
 */
final class Verifier {

  private static final int BLOCK_ROWS = 1 << 14;

  /**
   * Where chunks are smaller, fetching a whole row group costs less than a request for each page.
   */
  private static final long DENSE_COLUMN_BYTES = 2 << 20;

  private final ParquetReadOptions options;

  Verifier(Codecs codecs) {
    options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new LibraryCodecs(codecs))
            .usePageChecksumVerification(true)
            .withUseHadoopVectoredIo(false)
            .build();
  }

  /** The probe was taken from the file's first row group. */
  void checkProbe(WrittenFile file, Probe probe) {
    long end = file.rowGroupOffsets().size() > 1 ? file.rowGroupOffsets().get(1) : file.bytes();
    Stream<ByteRange> dense =
        end < DENSE_COLUMN_BYTES * file.columns().size()
            ? Stream.of(new ByteRange(0, end))
            : Stream.of();
    try (ParquetFileReader reader =
        ParquetFileReader.open(ByteRange.expecting(file.file().input(), dense), options)) {
      if (reader.getRecordCount() != file.rows()) {
        throw mismatch(file.file().path() + " does not have the rows that were written", null);
      }
      RowRanges wanted =
          RowRanges.builder()
              .addSelectedRange(probe.firstRow(), probe.firstRow() + probe.rows() - 1L)
              .build();
      List<ColumnDescriptor> columns = reader.getFileMetaData().getSchema().getColumns();
      try (PageReadStore pages = reader.readFilteredRowGroup(0, wanted)) {
        for (int column = 0; column < columns.size(); column++) {
          // The probe starts at a page of every column, so the pages read start with its first row.
          RowDigester rows = RowDigester.of(columns.get(column), pages);
          long digest = 0;
          for (int row = 0; row < probe.rows(); row++) {
            digest = rows.addNext(digest);
          }
          if (digest != probe.digest(column)) {
            throw mismatch(
                "column "
                    + String.join(".", columns.get(column).getPath())
                    + " of "
                    + file.file().path()
                    + " reads back with other values",
                null);
          }
        }
      }
    } catch (InlayException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw mismatch(file.file().path() + " cannot be read back (" + e.getMessage() + ")", e);
    }
  }

  long sumOfInput(FileSource files, DataFile input) {
    return sumOfRows(
        input.path(), files.open(input), input.projection(files.footer(input)), input.deleted());
  }

  long sumOfOutput(Transaction.NewFile output) {
    return sumOfRows(output.path(), output.input(), null, DeletedRows.NONE);
  }

  /** The difference is the sums of a group's inputs less those of its outputs. */
  static void checkNoDifference(List<DataFile> inputs, long difference) {
    if (difference != 0) {
      throw mismatch(
          "the files that replace " + inputs.get(0).path() + " and its group hold other rows",
          null);
    }
  }

  /**
   * The sum of a digest of each live row, which no order of rows changes.
   *
   * @param projection null for the rows as they are stored
   */
  long sumOfRows(
      String path, InputFile file, @Nullable Projection projection, DeletedRows deleted) {
    long position = 0;
    long sum = 0;
    long[] digests = new long[BLOCK_ROWS];
    try (ParquetFileReader reader = ParquetFileReader.open(file, options)) {
      for (PageReadStore next; (next = reader.readNextRowGroup()) != null; ) {
        try (PageReadStore pages = next) {
          List<ColumnDescriptor> stored = reader.getFileMetaData().getSchema().getColumns();
          List<RowDigester> columns =
              projection == null
                  ? stored.stream().map(column -> RowDigester.of(column, pages)).toList()
                  : RowDigester.of(projection, stored, pages, position);
          for (long left = pages.getRowCount(); left > 0; left -= BLOCK_ROWS) {
            int count = (int) Math.min(left, BLOCK_ROWS);
            Arrays.fill(digests, 0);
            for (RowDigester column : columns) {
              for (int row = 0; row < count; row++) {
                digests[row] = column.addNext(digests[row]);
              }
            }
            for (int row = 0; row < count; row++) {
              sum += deleted.contains(position++) ? 0 : digests[row];
            }
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      throw InlayException.failed(
          "--verify cannot read "
              + path
              + " with parquet-java ("
              + e.getMessage()
              + "), so these files were not committed.",
          e);
    }
    return sum;
  }

  static InlayException mismatch(String what, @Nullable Throwable cause) {
    return new InlayException(
        InlayException.Kind.FAILED,
        "The check before the commit failed: "
            + what
            + ". These files were not committed and every row is still in the table. Check the disk, and if it is sound, report this as a bug.",
        cause);
  }
}
