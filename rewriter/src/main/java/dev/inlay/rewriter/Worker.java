package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.rewriter.read.OpenRowGroup;
import dev.inlay.rewriter.read.SharedTexts;
import dev.inlay.rewriter.shuffle.BatchOrder;
import dev.inlay.rewriter.shuffle.Spool;
import dev.inlay.rewriter.write.ChunkEncoder;
import dev.inlay.rewriter.write.ChunkValues;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** One thread's buffers. They outlive a group, since reuse is much cheaper than fresh memory. */
final class Worker implements Closeable {
  final Codecs codecs;
  final SharedTexts sharedTexts = new SharedTexts();
  final Spool spool;
  ChunkEncoder encoder;
  ChunkValues values = new ChunkValues();
  Buffer rowGroupBytes = new Buffer();

  private final long wholePageBytes;
  private Buffer compressed = new Buffer();
  private final Deque<ColumnReader> idleReaders = new ArrayDeque<>();
  private final List<Batch> batches = new ArrayList<>();
  private final List<BatchOrder> orders = new ArrayList<>();

  Worker(Resources resources, Codecs codecs) {
    this.codecs = codecs;
    wholePageBytes = resources.wholePageBytes();
    spool = new Spool(resources.spoolBytes(), resources.temp(), codecs);
    encoder = new ChunkEncoder(codecs);
  }

  ColumnReader borrowReader(Physical column, List<OpenRowGroup> sources, boolean firstRowsOnly) {
    ColumnReader reader =
        idleReaders.isEmpty()
            ? new ColumnReader(codecs, compressed, sharedTexts, wholePageBytes)
            : idleReaders.pop();
    reader.open(column, sources, firstRowsOnly);
    return reader;
  }

  void giveBack(ColumnReader reader) throws IOException {
    reader.finish();
    idleReaders.push(reader);
  }

  /**
   * Lets go of the buffers of the phase that has ended. When memory is short, the next needs their
   * room.
   */
  void shed() {
    encoder = new ChunkEncoder(codecs);
    values = new ChunkValues();
    rowGroupBytes = new Buffer();
    compressed = new Buffer();
    spool.trim();
    idleReaders.clear();
    batches.clear();
    orders.clear();
  }

  Batch batch(int index) {
    return nth(batches, index, Batch::new);
  }

  BatchOrder order(int index) {
    return nth(orders, index, BatchOrder::new);
  }

  private static <T> T nth(List<T> pool, int index, Supplier<T> fresh) {
    while (pool.size() <= index) {
      pool.add(fresh.get());
    }
    return pool.get(index);
  }

  @Override
  public void close() throws IOException {
    codecs.close();
    spool.close();
  }
}
