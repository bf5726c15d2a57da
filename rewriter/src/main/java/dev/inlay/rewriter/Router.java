package dev.inlay.rewriter;

import static java.util.Objects.requireNonNull;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.rewriter.read.OpenRowGroup;
import dev.inlay.rewriter.shuffle.BatchOrder;
import dev.inlay.rewriter.shuffle.SegmentWriter;
import dev.inlay.rewriter.write.ColumnFormat;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The first half of a rewrite, for one thread: reads splits and sends each row to the bucket of its
 * output row group.
 *
 * <p>The keys of a window of batches are read first, which fixes each batch's order. The other
 * columns then follow one at a time, so a thread holds one page and one dictionary however wide the
 * table is.
 */
final class Router {
  /**
   * Segments of this column hold each row's page within its bucket; leaf {@code i} is column {@code
   * i + 1}.
   */
  static final int PAGE_COLUMN = 0;

  /**
   * A split with more rows, which is one huge row group, keeps all its columns open from window to
   * window.
   */
  private static final int WINDOW_ROWS = 1 << 22;

  private final Wave wave;
  private final Worker worker;
  private final SegmentWriter segments;
  private final Shape shape;
  private final Map<Integer, KeyCoder> coders = new HashMap<>();
  private final long[][] codes;
  private final int[] counts;
  private final int[] pageOfLeaf;
  private int[] leaves = {};

  Router(Wave wave, Worker worker, int thread) {
    this.wave = wave;
    this.worker = worker;
    segments = new SegmentWriter(worker.spool, thread);
    shape = wave.task().layout().shape();
    counts = new int[shape.leaves() + 2];
    pageOfLeaf =
        IntStream.rangeClosed(0, shape.leaves())
            .map(leaf -> leaf % shape.pagesPerRowGroup())
            .toArray();
    codes = new long[wave.task().keys().size()][0];
    for (int key = 0; key < codes.length; key++) {
      Physical leaf = KeyLeaves.find(wave.format().schema(), wave.task().keys().get(key));
      if (leaf != null) {
        coders.put(key, new KeyCoder(wave.task().layout(), key, leaf));
      }
    }
  }

  void route(Split split, List<OpenRowGroup> sources) throws IOException {
    reserve(split.batchRows());
    Map<Integer, ColumnReader> open = new HashMap<>();
    Function<Physical, ColumnReader> readers =
        leaf ->
            open.computeIfAbsent(
                leaf.leaf().index(), index -> worker.borrowReader(leaf, sources, false));
    int windowBatches = Math.max(1, WINDOW_ROWS / split.batchRows());
    for (int from = 0; from < split.batches(); from += windowBatches) {
      int batches = Math.min(windowBatches, split.batches() - from);
      long sent = 0;
      for (int at = 0; at < batches; at++) {
        routeKeys(split, from + at, worker.order(at), readers);
        sent += worker.order(at).sent();
      }
      for (ColumnFormat column : wave.format().columns()) {
        Physical leaf = column.physical();
        if (coders.values().stream()
            .noneMatch(coder -> coder.leaf().leaf().index() == leaf.leaf().index())) {
          move(leaf, readers.apply(leaf), batches);
        }
        if (from + batches == split.batches()) {
          worker.giveBack(requireNonNull(open.remove(leaf.leaf().index())));
        }
      }
      wave.task().progress().accept(sent);
    }
  }

  private void reserve(int rows) {
    if (leaves.length < rows) {
      leaves = new int[Buffer.grown(rows)];
      for (int key = 0; key < codes.length; key++) {
        codes[key] = new long[leaves.length];
        Arrays.fill(codes[key], Layout.NULL);
      }
    }
  }

  private void routeKeys(
      Split split, int batch, BatchOrder order, Function<Physical, ColumnReader> readers) {
    int rows = split.rowsOfBatch(batch);
    coders.forEach(
        (key, coder) -> {
          ColumnReader reader = readers.apply(coder.leaf());
          reader.read(rows, worker.batch(key));
          worker.batch(key).spread();
          coder.code(worker.batch(key), reader, codes[key]);
        });
    wave.task()
        .layout()
        .route(codes, rows, split.firstOrdinal() + (long) batch * split.batchRows(), leaves);
    split.divertDeleted(batch, leaves, shape.leaves());
    order.sort(
        split.firstBatch() + batch,
        leaves,
        rows,
        shape,
        wave.fromBucket(),
        wave.toBucket(),
        counts);
    coders.forEach(
        (key, coder) -> send(coder.leaf(), readers.apply(coder.leaf()), order, worker.batch(key)));
    segments.write(PAGE_COLUMN, order, pages(rows), null);
  }

  private Batch pages(int rows) {
    Batch pages = worker.batch(0);
    pages.reset(0, 0);
    pages.reserve(rows);
    long[] values = pages.values();
    for (int row = 0; row < rows; row++) {
      values[row] = pageOfLeaf[leaves[row]];
    }
    pages.advance(rows, rows);
    return pages;
  }

  private void move(Physical leaf, ColumnReader reader, int batches) {
    Batch batch = worker.batch(0);
    for (int at = 0; at < batches; at++) {
      reader.read(worker.order(at).size(), batch);
      batch.spread();
      send(leaf, reader, worker.order(at), batch);
    }
  }

  private void send(Physical leaf, ColumnReader reader, BatchOrder order, Batch batch) {
    segments.write(leaf.leaf().index() + 1, order, batch, leaf.isText() ? reader.pool(-1) : null);
  }
}
