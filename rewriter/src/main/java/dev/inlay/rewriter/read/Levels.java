package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** All repetition or all definition levels of one page, a byte each. */
final class Levels {
  private final Page page;
  private final HybridDecoder decoder;
  private final long[] decoded = new long[1024];
  private final Buffer levels = new Buffer();
  private int max;
  private boolean allMax;

  Levels(Page page) {
    this.page = page;
    decoder = new HybridDecoder(page);
  }

  /** Reads the levels of the first page format, and returns where they end. */
  int read(Encoding encoding, int from, int count, int newMax) throws IOException {
    if (newMax == 0) {
      return read(from, from, count, 0);
    } else if (encoding == Encoding.RLE) {
      int start = from + Integer.BYTES;
      return read(start, start + Buffer.getInt(page.require(start), from), count, newMax);
    } else if (encoding != Encoding.BIT_PACKED) {
      throw new IOException("its levels have the unknown encoding " + encoding);
    }
    max = newMax;
    allMax = false;
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(max);
    int to = from + (int) (((long) count * width + 7) / Byte.SIZE);
    byte[] source = page.require(to);
    byte[] target = levels.reserve(count);
    // This deprecated packing starts at each byte's highest bit.
    for (int i = 0; i < count; i++) {
      long bit = (long) i * width;
      long word = Long.reverseBytes(Buffer.getLong(source, from + (int) (bit >>> 3)));
      target[i] = (byte) (word << (bit & 7) >>> (Long.SIZE - width));
    }
    return to;
  }

  /** Reads levels that fill a known range, and returns its end. */
  int read(int from, int to, int count, int newMax) throws IOException {
    max = newMax;
    decoder.start(from, to, Integer.SIZE - Integer.numberOfLeadingZeros(max));
    allMax = max == 0 || count == 0 || decoder.skipRunOf(max, count);
    for (int done = 0; !allMax && done < count; done += decoded.length) {
      int take = Math.min(decoded.length, count - done);
      decoder.read(decoded, 0, take);
      narrow(levels.reserve(count), done, take);
    }
    return to;
  }

  private void narrow(byte[] target, int from, int count) throws IOException {
    long excess = 0;
    for (int i = 0; i < count; i++) {
      target[from + i] = (byte) decoded[i];
      excess |= max - decoded[i];
    }
    if (excess < 0) {
      throw new IOException("a page has a level that the schema rules out");
    }
  }

  int get(int entry) {
    return allMax ? max : levels.data()[entry];
  }

  int countMax(int from, int to) {
    int count = to - from;
    byte[] data = levels.data();
    for (int entry = from; !allMax && entry < to; entry++) {
      count -= (data[entry] - max) >>> 31;
    }
    return count;
  }

  void copy(int from, int to, byte[] target, int at) {
    if (allMax) {
      Arrays.fill(target, at, at + to - from, (byte) max);
    } else {
      System.arraycopy(levels.data(), from, target, at, to - from);
    }
  }
}
