package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.rewriter.read.OpenRowGroup;
import dev.inlay.table.ByteRange;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Projection;
import dev.inlay.table.Table;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Routing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;

/** Shows a routing the keys of every row of a file, and moves nothing. */
final class KeyScan {
  private static final int BATCH_ROWS = 1 << 16;

  private final Table table;
  private final List<Column> keys;
  private final Routing routing;
  private final Worker worker;
  private final long[][] codes;
  private final int[] leaves = new int[BATCH_ROWS];

  KeyScan(Table table, List<Column> keys, Routing routing, Worker worker) {
    this.table = table;
    this.keys = keys;
    this.routing = routing;
    this.worker = worker;
    codes = new long[keys.size()][BATCH_ROWS];
  }

  void read(DataFile file, long sharedTextBytes) {
    ParquetFooter footer = table.footer(file);
    Projection projection = file.projection(footer);
    Stream<ByteRange> chunks =
        footer.rowGroups().stream().flatMap(group -> KeyLeaves.chunks(projection, keys, group));
    try (SeekableInputStream stream = ByteRange.expecting(table.open(file), chunks).newStream()) {
      for (Split.Unit unit : Split.units(file, footer)) {
        worker.sharedTexts.reset(sharedTextBytes);
        RowGroup rowGroup = footer.rowGroups().get(unit.rowGroup());
        read(new OpenRowGroup(file, stream, projection, rowGroup, unit.firstRow()), unit.rows());
      }
    } catch (IOException e) {
      throw InlayException.unreadable(file.path(), String.valueOf(e.getMessage()), e);
    }
  }

  private void read(OpenRowGroup source, long rows) throws IOException {
    KeyCoder[] coders = new KeyCoder[keys.size()];
    ColumnReader[] readers = new ColumnReader[keys.size()];
    List<Integer> stored = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      Physical leaf = KeyLeaves.find(source.projection().schema(), keys.get(key));
      if (leaf == null) {
        Arrays.fill(codes[key], Layout.NULL);
      } else {
        stored.add(key);
        coders[key] = new KeyCoder(routing, key, leaf);
        readers[key] = worker.borrowReader(leaf, List.of(source), false);
      }
    }
    Batch batch = worker.batch(0);
    for (long first = 0; first < rows; first += BATCH_ROWS) {
      int count = (int) Math.min(BATCH_ROWS, rows - first);
      for (int key : stored) {
        readers[key].read(count, batch);
        batch.spread();
        coders[key].code(batch, readers[key], codes[key]);
      }
      routing.route(codes, count, first, leaves);
    }
    for (int key : stored) {
      worker.giveBack(readers[key]);
    }
  }
}
