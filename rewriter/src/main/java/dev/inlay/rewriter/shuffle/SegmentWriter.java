package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.TextPool;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Packs batches into segments. One per thread; {@link SegmentReader} is its inverse.
 *
 * <p>After the header come: the counts of entries and of values; the least and greatest value; this
 * thread's number; the count of texts carried along; repetition levels, if any; definition levels,
 * if there are nulls; each value less the least, in as few whole bytes as the greatest needs; and
 * the texts that are in no shared pool, each once.
 */
public final class SegmentWriter {
  static final int FIXED_BYTES = 32;

  /** What the encoder's arrays take per row of a row group, or per entry of a repeated column. */
  public static final int ENCODER_BYTES_PER_ENTRY = 32;

  private final Spool spool;
  private final int thread;
  private final Batch rows = new Batch();
  private int[] carried = {};
  private int carriedCount;

  /**
   * For each local text, the last segment that carried it in the upper half, and its number there
   * in the lower.
   */
  private long[] lastCarried = {};

  private long segmentStamp;

  public SegmentWriter(Spool spool, int thread) {
    this.spool = spool;
    this.thread = thread;
  }

  /**
   * Sends each bucket its rows of a spread batch.
   *
   * @param localTexts where negative values point, or null if the values are numbers
   */
  public void write(int column, BatchOrder order, Batch batch, @Nullable TextPool localTexts) {
    for (int at = 0; at < order.bucketCount(); at++) {
      rows.gather(batch, order.rows(), order.start(at), order.start(at + 1));
      carriedCount = 0;
      long textBytes =
          localTexts == null || localTexts.count() == 0 ? 0 : numberLocalTexts(localTexts);
      long[] range = Batch.range(rows.values(), rows.present());
      int width = width(range[0], range[1]);
      int levelBytes =
          ((rows.isRepeated() ? 1 : 0) + (rows.present() < rows.entries() ? 1 : 0))
              * rows.entries();
      long extraWeight =
          column == 0 || rows.isRepeated() ? (long) ENCODER_BYTES_PER_ENTRY * rows.entries() : 0;
      Segment segment =
          spool.add(
              order.bucket(at),
              column,
              order.batch(),
              Math.toIntExact(FIXED_BYTES + levelBytes + (long) width * rows.present() + textBytes),
              extraWeight);
      int position = writeCountsAndLevels(segment, range[0], range[1]);
      pack(rows.values(), rows.present(), range[0], width, segment.data, position);
      if (localTexts != null) {
        copyTexts(localTexts, segment.data, position + width * rows.present());
      }
    }
  }

  static int width(long min, long max) {
    return (Long.SIZE - Long.numberOfLeadingZeros(max - min) + 7) / Byte.SIZE;
  }

  private long numberLocalTexts(TextPool texts) {
    if (lastCarried.length < texts.count()) {
      lastCarried = new long[Buffer.grown(texts.count())];
      carried = new int[lastCarried.length];
    }
    if (++segmentStamp == Integer.MAX_VALUE) {
      Arrays.fill(lastCarried, 0);
      segmentStamp = 1;
    }
    long[] values = rows.values();
    long bytes = 0;
    for (int at = 0; at < rows.present(); at++) {
      if (values[at] < 0) {
        int id = (int) ~values[at];
        if (lastCarried[id] >>> Integer.SIZE != segmentStamp) {
          lastCarried[id] = (segmentStamp << Integer.SIZE) | carriedCount;
          carried[carriedCount++] = id;
          bytes += Integer.BYTES + texts.length(id);
        }
        values[at] = ~(int) lastCarried[id];
      }
    }
    return bytes;
  }

  private int writeCountsAndLevels(Segment segment, long min, long max) {
    int at = segment.from + Segment.HEADER_BYTES;
    Buffer.putInt(segment.data, at, rows.entries());
    Buffer.putInt(segment.data, at + 4, rows.present());
    Buffer.putLong(segment.data, at + 8, min);
    Buffer.putLong(segment.data, at + 16, max);
    Buffer.putInt(segment.data, at + 24, thread);
    Buffer.putInt(segment.data, at + 28, carriedCount);
    at += FIXED_BYTES;
    if (rows.isRepeated()) {
      System.arraycopy(rows.repetitions(), 0, segment.data, at, rows.entries());
      at += rows.entries();
    }
    if (rows.present() < rows.entries()) {
      System.arraycopy(rows.definitions(), 0, segment.data, at, rows.entries());
      at += rows.entries();
    }
    return at;
  }

  private static void pack(
      long[] values, int count, long min, int width, byte[] target, int start) {
    for (int at = 0; at < count; at++) {
      Buffer.putLong(target, start + at * width, values[at] - min);
    }
  }

  private void copyTexts(TextPool texts, byte[] target, int start) {
    int position = start;
    for (int at = 0; at < carriedCount; at++) {
      position = texts.copyWithLength(carried[at], target, position);
    }
  }
}
