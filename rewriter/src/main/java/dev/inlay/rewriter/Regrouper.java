package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.shuffle.BatchOrder;
import dev.inlay.rewriter.shuffle.MergedTexts;
import dev.inlay.rewriter.shuffle.Parcel;
import dev.inlay.rewriter.shuffle.Segment;
import dev.inlay.rewriter.shuffle.SegmentReader;
import dev.inlay.rewriter.shuffle.SegmentWriter;
import dev.inlay.rewriter.write.ColumnFormat;
import dev.inlay.zorder.Shape;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Sends rows that travelled in one bucket for a whole part on to the buckets of its row groups.
 * Many small segments are joined into one batch first, which takes the number of the earliest.
 */
final class Regrouper {
  private final Wave wave;
  private final Worker worker;
  private final AtomicIntegerArray rowsWrittenByBatch;
  private final SegmentReader reader;
  private final SegmentWriter writer;
  private final Shape shape;
  private final int[] counts;

  Regrouper(Wave wave, Worker worker, AtomicIntegerArray rowsWrittenByBatch) {
    this.wave = wave;
    this.worker = worker;
    this.rowsWrittenByBatch = rowsWrittenByBatch;
    reader =
        new SegmentReader(
            new MergedTexts(List.of(worker.sharedTexts), wave.format().columns().size()));
    writer = new SegmentWriter(worker.spool, 0);
    shape = wave.task().layout().shape();
    counts = new int[shape.leaves() + 2];
  }

  void regroup(Iterator<byte[]> parcels, long batchWeight) {
    while (parcels.hasNext()) {
      List<Segment> segments = new ArrayList<>();
      for (long weight = 0; weight < batchWeight && parcels.hasNext(); ) {
        Parcel parcel = Parcel.received(parcels.next());
        segments.addAll(parcel.segments());
        weight += parcel.weight();
      }
      segments.sort(Segment.BY_COLUMN_AND_BATCH);
      send(RowGroupBuilder.byColumn(segments, wave.format()));
    }
  }

  private void send(List<List<Segment>> columns) {
    List<Segment> pages = columns.get(Router.PAGE_COLUMN);
    BatchOrder order = routePages(pages);
    // The rows will be counted as the joined batch's when written; this moves them to their own.
    rowsWrittenByBatch.addAndGet(order.batch(), -order.size());
    pages.forEach(
        segment -> rowsWrittenByBatch.addAndGet(segment.batch(), SegmentReader.entries(segment)));
    for (ColumnFormat column : wave.format().columns()) {
      Physical leaf = column.physical();
      RowGroupBuilder.load(reader, columns, leaf, worker.values);
      if (leaf.isText()) {
        markLocal(worker.values.batch());
      }
      writer.write(
          leaf.leaf().index() + 1,
          order,
          worker.values.batch(),
          leaf.isText() ? worker.values.texts() : null);
    }
  }

  /** A row arrives with its leaf within the part, and leaves with its page within the row group. */
  private BatchOrder routePages(List<Segment> segments) {
    worker.values.reset(0, 0);
    reader.read(segments, -1, worker.values);
    Batch pages = worker.values.batch();
    int[] leaves = new int[pages.entries()];
    for (int row = 0; row < leaves.length; row++) {
      leaves[row] = wave.fromBucket() * shape.pagesPerRowGroup() + (int) pages.values()[row];
      pages.values()[row] = leaves[row] % shape.pagesPerRowGroup();
    }
    BatchOrder order = worker.order(0);
    order.sort(
        segments.get(0).batch(),
        leaves,
        leaves.length,
        shape,
        wave.fromBucket(),
        wave.toBucket(),
        counts);
    writer.write(Router.PAGE_COLUMN, order, pages, null);
    return order;
  }

  private static void markLocal(Batch texts) {
    long[] ids = texts.values();
    for (int entry = 0; entry < texts.entries(); entry++) {
      ids[entry] = ~ids[entry];
    }
  }
}
