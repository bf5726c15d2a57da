package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.shuffle.MergedTexts;
import dev.inlay.rewriter.shuffle.Segment;
import dev.inlay.rewriter.shuffle.SegmentReader;
import dev.inlay.rewriter.shuffle.Spool;
import dev.inlay.rewriter.write.ChunkValues;
import dev.inlay.rewriter.write.ColumnFormat;
import dev.inlay.rewriter.write.EncodedChunk;
import dev.inlay.rewriter.write.FileFormat;
import dev.inlay.table.Column;
import dev.inlay.zorder.StableSort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * The second half of a rewrite, for one thread: turns a bucket's segments into a row group, a
 * column at a time.
 */
final class RowGroupBuilder {
  private final Wave wave;
  private final Worker worker;
  private final List<Spool> spools;
  private final SegmentReader reader;
  private final AtomicIntegerArray rowsWrittenByBatch;
  private final StableSort sorter = new StableSort();
  private int[] order = {};

  RowGroupBuilder(
      Wave wave,
      Worker worker,
      List<Worker> all,
      MergedTexts texts,
      AtomicIntegerArray rowsWrittenByBatch) {
    this.wave = wave;
    this.worker = worker;
    this.rowsWrittenByBatch = rowsWrittenByBatch;
    spools = all.stream().map(each -> each.spool).toList();
    reader = new SegmentReader(texts);
  }

  void build(int bucket, long weightLimit, OutputSlot file) throws IOException {
    for (Spool.Part part : worker.spool.parts(spools, bucket, weightLimit)) {
      List<List<Segment>> columns =
          byColumn(worker.spool.load(spools, bucket, part), wave.format());
      int[] pageEnds = orderRows(columns);
      int rows = pageEnds[pageEnds.length - 1];
      worker.rowGroupBytes.resize(0);
      Probe probe = Probe.somewhereIn(pageEnds, columns.size() - 1, bucket);
      List<EncodedChunk> chunks = new ArrayList<>();
      for (ColumnFormat column : wave.format().columns()) {
        load(reader, columns, column.physical(), worker.values);

        probe.record(column.physical(), worker.values, order);
        chunks.add(
            worker.encoder.encode(column, worker.values, order, pageEnds, worker.rowGroupBytes));
      }
      file.append(bucket, worker.rowGroupBytes, chunks, rows, probe);
      columns
          .get(Router.PAGE_COLUMN)
          .forEach(
              segment ->
                  rowsWrittenByBatch.addAndGet(segment.batch(), SegmentReader.entries(segment)));
      wave.task().progress().accept(rows);
    }
  }

  /** Every column must come from the same batches, or rows would be torn apart. */
  static List<List<Segment>> byColumn(List<Segment> segments, FileFormat format) {
    int count = format.columns().size() + 1;
    int batches = segments.size() / count;
    for (int at = 0; at < segments.size(); at++) {
      if (batches == 0
          || segments.get(at).column() != at / batches
          || at / batches >= count
          || segments.get(at).batch() != segments.get(at % batches).batch()) {
        throw new IllegalStateException("the columns of a row group come from different rows");
      }
    }
    return IntStream.range(0, count)
        .mapToObj(column -> segments.subList(column * batches, (column + 1) * batches))
        .toList();
  }

  /** Fills {@link #order} and returns where each page ends in it. */
  private int[] orderRows(List<List<Segment>> columns) {
    worker.values.reset(0, 0);
    reader.read(columns.get(Router.PAGE_COLUMN), -1, worker.values);
    int rows = worker.values.batch().entries();
    if (order.length < rows) {
      order = new int[Buffer.grown(rows)];
    }
    int[] ends = sortByPage(worker.values.batch().values(), rows);
    List<Column> keys = wave.task().layout().sortsRows() ? wave.task().keys() : List.of();
    for (int key = keys.size() - 1; key >= 0; key--) {
      Physical leaf = KeyLeaves.find(wave.format().schema(), keys.get(key));
      if (leaf != null) {
        load(reader, columns, leaf, worker.values);
        sortPagesBy(leaf, ends);
      }
    }
    return ends;
  }

  private int[] sortByPage(long[] pages, int rows) {
    int[] next = new int[wave.task().layout().shape().pagesPerRowGroup() + 1];
    for (int row = 0; row < rows; row++) {
      next[(int) pages[row] + 1]++;
    }
    for (int page = 1; page < next.length; page++) {
      next[page] += next[page - 1];
    }
    for (int row = 0; row < rows; row++) {
      order[next[(int) pages[row]]++] = row;
    }
    return Arrays.copyOf(next, next.length - 1);
  }

  /**
   * Stable, so that sorting by the last key first gives the plain order. Pages are ranges of that
   * order already.
   */
  private void sortPagesBy(Physical key, int[] pageEnds) {
    Batch batch = worker.values.batch();
    TextPool pool = worker.values.texts();

    long[] values = batch.values();
    boolean numeric = key.order().isNumeric();
    byte[][] texts =
        IntStream.range(0, numeric ? 0 : pool.count())
            .mapToObj(id -> KeyLeaves.text(key, id, pool))
            .toArray(byte[][]::new);
    for (int page = 0; page < pageEnds.length; page++) {
      int from = page == 0 ? 0 : pageEnds[page - 1];
      if (batch.present() < batch.entries()) {
        sorter.byNumber(order, from, pageEnds[page], row -> batch.isNull(row) ? 0 : 1);
        while (from < pageEnds[page] && batch.isNull(order[from])) {
          from++;
        }
      }
      if (numeric) {
        sorter.byNumber(
            order, from, pageEnds[page], row -> KeyLeaves.number(key, values[row], pool));
      } else {
        sorter.byText(order, from, pageEnds[page], row -> texts[(int) values[row]]);
      }
    }
  }

  /** Joins one column's segments, spread. */
  static void load(
      SegmentReader reader, List<List<Segment>> columns, Physical leaf, ChunkValues values) {
    values.reset(leaf.maxRepetition(), leaf.maxDefinition());
    reader.read(
        columns.get(leaf.leaf().index() + 1), leaf.isText() ? leaf.leaf().index() : -1, values);
    values.batch().spread();
  }
}
