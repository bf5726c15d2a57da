package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.write.ChunkValues;
import java.util.List;

/**
 * Joins the segments of one column of one bucket, in the format that {@link SegmentWriter}
 * describes. One per thread.
 */
public final class SegmentReader {
  private final MergedTexts shared;

  /**
   * For each shared text, its id in the chunk being read plus one; 0 if the chunk does not use it.
   */
  private int[] known = {};

  /** The shared texts that the chunk uses. */
  private int[] used = new int[1];

  private int usedCount;

  /** Keeps the compiler from dropping reads that only warm the cache. */
  @SuppressWarnings("UnusedVariable")
  private long touched;

  private int[] carriedIds = {};

  public SegmentReader(MergedTexts shared) {
    this.shared = shared;
  }

  /**
   * Appends the segments to values that were just reset. {@code textLeaf} is negative if they are
   * numbers.
   */
  public void read(List<Segment> segments, int textLeaf, ChunkValues chunk) {
    long total = 0;
    long carriedBytes = 0;
    for (Segment segment : segments) {
      total += entries(segment);
      carriedBytes += carried(segment) > 0 ? segment.length() : 0;
    }
    chunk.batch().reserve(total);
    // Growing later would hold a large array twice.
    chunk
        .texts()
        .bytes()
        .reserve(carriedBytes + (carriedBytes > 0 ? shared.pool(textLeaf).bytes().size() : 0));
    if (textLeaf >= 0 && known.length < shared.pool(textLeaf).count()) {
      known = new int[shared.pool(textLeaf).count()];
      used = new int[known.length + 1];
    }
    for (Segment segment : segments) {
      append(segment, textLeaf, carriedBytes > 0, chunk);
    }
    for (; usedCount > 0; usedCount--) {
      known[used[usedCount - 1]] = 0;
    }
  }

  private static int carried(Segment segment) {
    return Buffer.getInt(segment.data, segment.from + Segment.HEADER_BYTES + 28);
  }

  public static int entries(Segment segment) {
    return Buffer.getInt(segment.data, segment.from + Segment.HEADER_BYTES);
  }

  private void append(Segment segment, int textLeaf, boolean anyCarried, ChunkValues chunk) {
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
          carried(segment),
          chunk.texts());
      int[] mergedIds = shared.ids(Buffer.getInt(data, head + 24), textLeaf);
      int firstNew = usedCount;
      findUsed(batch.values(), batch.present(), batch.present() + present, mergedIds);
      addUsed(firstNew, shared.pool(textLeaf), anyCarried, chunk.texts());
      renumber(batch.values(), batch.present(), batch.present() + present);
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
      carriedIds[at] =
          texts.offer(
              data,
              position + Integer.BYTES,
              length,
              TextPool.hash(data, position + Integer.BYTES, length),
              true);
      position += Integer.BYTES + length;
    }
    for (int rest = at; rest < count; rest++) {
      carriedIds[rest] = texts.count() + rest - at;
    }
    texts.addAll(data, position, to, count - at);
  }

  /**
   * Turns one thread's ids into merged ones, and lists those that are new to the chunk without a
   * branch.
   */
  private void findUsed(long[] values, int from, int to, int[] mergedIds) {
    int count = usedCount;
    for (int at = from; at < to; at++) {
      if (values[at] >= 0) {
        int id = mergedIds[(int) values[at]];
        int isNew = (known[id] - 1) >>> 31;
        values[at] = id;
        used[count] = id;
        count += isNew;
        known[id] |= isNew;
      }
    }
    usedCount = count;
  }

  /** Shared texts are distinct already; only a carried text could equal one. */
  private void addUsed(int from, TextPool source, boolean anyCarried, TextPool texts) {
    touched += source.touch(used, from, usedCount);
    for (int at = from; at < usedCount; at++) {
      known[used[at]] =
          1 + (anyCarried ? texts.intern(source, used[at]) : texts.addDistinct(source, used[at]));
    }
  }

  private void renumber(long[] values, int from, int to) {
    for (int at = from; at < to; at++) {
      int id = (int) values[at];
      values[at] = id < 0 ? carriedIds[~id] : known[id] - 1;
    }
  }
}
