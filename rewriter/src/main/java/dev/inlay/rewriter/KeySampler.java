package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.rewriter.read.OpenRowGroup;
import dev.inlay.table.ByteRange;
import dev.inlay.table.Column;
import dev.inlay.table.FileSource;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Projection;
import dev.inlay.table.RowWindow;
import dev.inlay.zorder.KeyRows;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;

/** Reads the keys of evenly spread rows, and no other column. */
final class KeySampler {
  private static final int BATCH_ROWS = 1 << 13;

  private KeySampler() {}

  /** The ordinals of the result count from the start of the row group. */
  static KeyRows read(FileSource table, RowWindow window, List<Column> keys, Worker worker) {
    KeyRows rows =
        new KeyRows(window.picks(), KeyRows.kinds(keys, key -> !key.type().order().isNumeric()));
    // One random row of each stretch: a fixed stride would resonate with periodic data.
    SplittableRandom random =
        new SplittableRandom(window.rows() * 31 + window.file().bytes() + window.rowGroup());
    for (int pick = 0; pick < rows.size(); pick++) {
      long start = pick * window.rows() / rows.size();
      rows.setOrdinal(pick, random.nextLong(start, (pick + 1) * window.rows() / rows.size()));
    }
    ParquetFooter footer = table.footer(window.file());
    Projection projection = window.file().projection(footer);
    RowGroup rowGroup = footer.rowGroups().get(window.rowGroup());
    Stream<ByteRange> whole =
        window.rows() < rowGroup.getNum_rows()
            ? Stream.of()
            : KeyLeaves.chunks(projection, keys, rowGroup);
    try (SeekableInputStream stream =
        ByteRange.expecting(table.open(window.file()), whole).newStream()) {
      List<OpenRowGroup> source =
          List.of(new OpenRowGroup(window.file(), stream, projection, rowGroup, 0));
      for (int key = 0; key < keys.size(); key++) {
        Physical leaf = KeyLeaves.find(projection.schema(), keys.get(key));
        if (leaf != null) {
          ColumnReader reader =
              worker.borrowReader(leaf, source, window.rows() < rowGroup.getNum_rows());

          pick(reader, leaf, worker.batch(0), window, rows, key);
          worker.giveBack(reader);
        }
      }
    } catch (IOException e) {
      throw InlayException.unreadable(window.file().path(), String.valueOf(e.getMessage()), e);
    }
    return rows;
  }

  private static void pick(
      ColumnReader reader, Physical leaf, Batch batch, RowWindow window, KeyRows rows, int key) {
    long first = 0;
    for (int pick = 0; pick < rows.size(); first += BATCH_ROWS) {
      reader.read((int) Math.min(BATCH_ROWS, window.rows() - first), batch);
      batch.spread();
      for (; pick < rows.size() && rows.ordinal(pick) < first + BATCH_ROWS; pick++) {
        int row = (int) (rows.ordinal(pick) - first);
        long value = batch.values()[row];
        if (batch.isNull(row)) {
          continue;
        }
        if (leaf.order().isNumeric()) {
          rows.setNumber(key, pick, KeyLeaves.number(leaf, value, reader.pool(value)));
        } else {
          rows.setText(key, pick, KeyLeaves.text(leaf, value, reader.pool(value)));
        }
      }
    }
  }
}
