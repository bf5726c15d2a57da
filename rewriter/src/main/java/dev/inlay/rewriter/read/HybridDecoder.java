package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import java.io.IOException;
import java.util.Arrays;

/**
 * Decodes Parquet's mix of repeated and bit-packed runs, which holds levels, dictionary ids and
 * booleans.
 */
final class HybridDecoder {
  private final Page page;
  private int width;
  private int position;
  private int end;
  private long left;
  private boolean packed;
  private long repeated;
  private long bit;

  HybridDecoder(Page page) {
    this.page = page;
  }

  void start(int from, int to, int newWidth) throws IOException {
    if (newWidth > Integer.SIZE || to < from) {
      throw new IOException("a page is corrupt");
    }
    position = from;
    end = to;
    width = newWidth;
    left = 0;
  }

  /** Plain booleans are one endless run of single bits. */
  void startBits(int from) throws IOException {
    start(from, page.size(), 1);
    packed = true;
    bit = (long) from * Byte.SIZE;
    left = Long.MAX_VALUE;
  }

  /** Lets the page forget what has been decoded. */
  void slide() {
    int shift = page.slide(packed && left > 0 ? (int) (bit >>> 3) : position);
    position -= shift;
    end -= shift;
    bit -= (long) shift * Byte.SIZE;
  }

  /** Consumes the next values if they are all {@code value}, in one run. */
  boolean skipRunOf(int value, int count) throws IOException {
    if (left == 0) {
      nextRun();
    }
    boolean all = !packed && repeated == value && left >= count;
    left -= all ? count : 0;
    return all;
  }

  void read(long[] values, int from, int count) throws IOException {
    for (int at = from, to = from + count; at < to; ) {
      if (left == 0) {
        nextRun();
      }
      int take = (int) Math.min(left, to - at);
      if (packed) {
        long lastBit = bit + (long) take * width;
        unpack(require((lastBit + 7) >>> 3), bit, width, values, at, take);
        bit = lastBit;
      } else {
        Arrays.fill(values, at, at + take, repeated);
      }
      left -= take;
      at += take;
    }
  }

  static void unpack(byte[] source, long firstBit, int width, long[] values, int from, int count) {
    long mask = ~(-1L << width);
    long bit = firstBit;
    for (int i = 0; i < count; i++, bit += width) {
      values[from + i] = (Buffer.getLong(source, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }
  }

  private void nextRun() throws IOException {
    long header = 0;
    byte next;
    int shift = 0;
    do {
      next = require(position + 1L)[position++];
      header |= (next & 0x7FL) << shift;
      shift += 7;
    } while (next < 0 && shift < Integer.SIZE);
    packed = (header & 1) == 1;
    if (packed) {
      left = (header >>> 1) * Byte.SIZE;
      bit = (long) position * Byte.SIZE;
      position = (int) Math.min(end, position + (header >>> 1) * width);
    } else {
      int bytes = (width + 7) / Byte.SIZE;
      left = header >>> 1;
      repeated =
          Buffer.getLong(require((long) position + bytes), position)
              & ~(-1L << (Byte.SIZE * bytes));
      position += bytes;
    }
  }

  private byte[] require(long upTo) throws IOException {
    if (upTo > end) {
      throw new IOException("a page has fewer values than its header says");
    }
    return page.require(upTo);
  }
}
