package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.read.SharedTexts;
import dev.inlay.rewriter.write.ChunkValues;
import java.util.List;

/**
 * Joins the segments of one column of one bucket, in the format that {@link SegmentWriter}
 * describes. One per thread.
 */
public final class SegmentReader {
  private final List<SharedTexts> sharedByThread;

  /**
   * Per thread and shared text: the last column that met it in the upper half, and its id there in
   * the lower.
   */
  private final long[][] known;

  private int[] carriedIds = {};
  private long columnStamp;

  public SegmentReader(List<SharedTexts> sharedByThread) {
    this.sharedByThread = sharedByThread;
    known = new long[sharedByThread.size()][0];
  }

  /**
   * Appends the segments to values that were just reset. {@code textLeaf} is negative if they are
   * numbers.
   */
  public void read(List<Segment> segments, int textLeaf, ChunkValues chunk) {
    columnStamp = (columnStamp + 1) & Integer.MAX_VALUE;
    long total = 0;
    for (Segment segment : segments) {
      total += entries(segment);
    }
    chunk.batch().reserve(total);
    for (Segment segment : segments) {
      append(segment, textLeaf, chunk);
    }
  }

  public static int entries(Segment segment) {
    return Buffer.getInt(segment.data, segment.from + Segment.HEADER_BYTES);
  }

  private void append(Segment segment, int textLeaf, ChunkValues chunk) {
    byte[] data = segment.data;
    int head = segment.from + Segment.HEADER_BYTES;
    int entries = entries(segment);
    int present = Buffer.getInt(data, head + 4);
    long min = Buffer.getLong(data, head + 8);
    long max = Buffer.getLong(data, head + 16);
    Batch batch = chunk.batch();
    int at = head + SegmentWriter.FIXED_BYTES;
    if (batch.isRepeated()) {
      System.arraycopy(data, at, batch.repetitions(), batch.entries(), entries);
      at += entries;
    }
    if (present < entries) {
      System.arraycopy(data, at, batch.definitions(), batch.entries(), entries);
      at += entries;
    }
    int width = SegmentWriter.width(min, max);
    unpack(data, at, width, min, batch.values(), batch.present(), present);
    if (textLeaf >= 0) {
      addCarried(
          data,
          at + width * present,
          segment.from + segment.length(),
          Buffer.getInt(data, head + 28),
          chunk.texts());
      int thread = Buffer.getInt(data, head + 24);
      TextPool shared = sharedByThread.get(thread).pool(textLeaf);
      if (known[thread].length < shared.count()) {
        known[thread] = new long[shared.count()];
      }
      renumber(
          batch.values(),
          batch.present(),
          batch.present() + present,
          known[thread],
          shared,
          chunk.texts());
    } else if (present > 0) {
      chunk.widenRange(min, max);
    }
    batch.advance(entries, present);
  }

  private static void unpack(
      byte[] source, int start, int width, long min, long[] values, int from, int count) {
    long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - Byte.SIZE * width);
    for (int at = 0; at < count; at++) {
      values[from + at] = min + (Buffer.getLong(source, start + at * width) & mask);
    }
  }

  private void addCarried(byte[] data, int from, int to, int count, TextPool texts) {
    if (carriedIds.length < count) {
      carriedIds = new int[Buffer.grown(count)];
    }
    int position = from;
    int at = 0;
    for (; at < count && !texts.isDeclining(); at++) {
      int length = Buffer.getInt(data, position);
      carriedIds[at] = texts.offer(data, position + Integer.BYTES, length, true);
      position += Integer.BYTES + length;
    }
    for (int rest = at; rest < count; rest++) {
      carriedIds[rest] = texts.count() + rest - at;
    }
    texts.addAll(data, position, to, count - at);
  }

  private void renumber(
      long[] values, int from, int to, long[] ids, TextPool shared, TextPool texts) {
    for (int at = from; at < to; at++) {
      int id = (int) values[at];
      if (id >= 0 && ids[id] >>> Integer.SIZE != columnStamp) {
        ids[id] =
            (columnStamp << Integer.SIZE)
                | texts.intern(shared.data(), shared.from(id), shared.length(id));
      }
      values[at] = id < 0 ? carriedIds[~id] : (int) ids[id];
    }
  }
}
