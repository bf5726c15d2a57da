package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import java.util.Arrays;

/** Writes the DELTA_BINARY_PACKED encoding, with the block sizes that all writers use. */
final class DeltaEncoder {
  private static final int MINIBLOCK = 32;
  private static final int MINIBLOCKS = 4;
  private static final int BLOCK = MINIBLOCK * MINIBLOCKS;

  private final long[] deltas = new long[BLOCK];

  /** Whether differences fit the packer, and the column's own width without wrapping. */
  static boolean fits(long min, long max, int width) {
    return max - min >= 0 && max - min < 1L << (width == Integer.BYTES ? 31 : 54);
  }

  /**
   * With {@code wholeBytes}, widths are rounded up so that a codec can find repeats and skew among
   * the differences.
   */
  void encode(long[] values, int count, boolean wholeBytes, Buffer out) {
    out.writeVarint(BLOCK);
    out.writeVarint(MINIBLOCKS);
    out.writeVarint(count);
    writeSigned(count == 0 ? 0 : values[0], out);
    for (int from = 1; from < count; from += BLOCK) {
      writeBlock(values, from, Math.min(BLOCK, count - from), wholeBytes, out);
    }
  }

  private void writeBlock(long[] values, int from, int size, boolean wholeBytes, Buffer out) {
    long least = subtractPrevious(values, from, size);
    Arrays.fill(deltas, size, BLOCK, least);
    writeSigned(least, out);
    int widthsAt = out.size();
    out.writeInt(0);
    for (int start = 0; start < size; start += MINIBLOCK) {
      int width = Long.SIZE - Long.numberOfLeadingZeros(subtract(start, least));
      width = wholeBytes ? (width + 7) & ~7 : width;
      out.data()[widthsAt + start / MINIBLOCK] = (byte) width;
      HybridEncoder.pack(deltas, start, start + MINIBLOCK, width, out);
    }
  }

  /** Returns the least difference. */
  private long subtractPrevious(long[] values, int from, int size) {
    long least = Long.MAX_VALUE;
    for (int at = 0; at < size; at++) {
      long delta = values[from + at] - values[from + at - 1];
      deltas[at] = delta;
      least = delta < least ? delta : least;
    }
    return least;
  }

  /** Returns every bit that is set in the miniblock afterwards. */
  private long subtract(int start, long least) {
    long bits = 0;
    for (int at = start; at < start + MINIBLOCK; at++) {
      deltas[at] -= least;
      bits |= deltas[at];
    }
    return bits;
  }

  private static void writeSigned(long value, Buffer out) {
    out.writeVarint((value << 1) ^ (value >> 63));
  }
}
