package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import java.util.Arrays;

/** Writes levels, dictionary ids and booleans as Parquet's mix of repeated and bit-packed runs. */
final class HybridEncoder {
  private static final int GROUP = 8;

  /** The most that a one-byte header counts, which is all that some readers have met. */
  private static final int MAX_PACKED = 63 * GROUP;

  /** A shorter repeat would save less than the two headers that it costs. */
  private static final int LEAST_REPEAT_BITS = 48;

  private static final int MAX_PAIRED_BITS = 28;

  private HybridEncoder() {}

  /** The bits needed for values up to {@code max}. */
  static int width(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  static void encode(long[] values, int count, int width, Buffer out) {
    int leastRepeat = Math.max(GROUP, LEAST_REPEAT_BITS / width);
    int unwritten = 0;
    for (int at = 0; at + leastRepeat <= count; ) {
      int end = repeatEnd(values, at, count, leastRepeat);
      if (end - at < leastRepeat) {
        at += GROUP;
      } else {
        packRuns(values, unwritten, at, width, out);
        repeat(values[at], end - at, width, out);
        at = end;
        unwritten = end;
      }
    }
    packRuns(values, unwritten, count, width, out);
  }

  private static int repeatEnd(long[] values, int from, int count, int leastRepeat) {
    long value = values[from];
    if (((value ^ values[from + 1])
            | (value ^ values[from + 3])
            | (value ^ values[from + 5])
            | (value ^ values[from + leastRepeat - 1]))
        != 0) {
      return from;
    }
    int end = from + 1;
    while (end < count && values[end] == value) {
      end++;
    }
    return end;
  }

  static void repeat(long value, int count, int width, Buffer out) {
    out.writeVarint((long) count << 1);
    Buffer.putLong(out.reserve(Long.BYTES), out.size(), value);
    out.resize(out.size() + (width + 7) / Byte.SIZE);
  }

  private static void packRuns(long[] values, int from, int to, int width, Buffer out) {
    for (int at = from; at < to; at += MAX_PACKED) {
      int count = Math.min(MAX_PACKED, to - at);
      out.write((((count + GROUP - 1) / GROUP) << 1) | 1);
      pack(values, at, at + count, width, out);
    }
  }

  /** Packs values of up to 56 bits, lowest bit first, and pads them with zeros to whole groups. */
  static void pack(long[] values, int from, int to, int width, Buffer out) {
    int bytes = (to - from + GROUP - 1) / GROUP * width;
    byte[] target = out.reserve(bytes);
    int end = out.size() + bytes;
    int whole = width <= MAX_PAIRED_BITS ? (to - from) / GROUP : 0;
    if (width <= Byte.SIZE) {
      packSmallGroups(values, from, whole, width, target, out.size());
    } else {
      packPairs(values, from, from + whole * GROUP, width, target, out.size());
    }
    int written =
        packEach(values, from + whole * GROUP, to, width, target, out.size() + whole * width);
    Arrays.fill(target, written, end, (byte) 0);
    out.resize(end);
  }

  /** A whole group fits one long. */
  private static void packSmallGroups(
      long[] values, int from, int groups, int width, byte[] target, int start) {
    for (int group = 0; group < groups; group++) {
      long bits = 0;
      for (int i = GROUP - 1; i >= 0; i--) {
        bits = (bits << width) | values[from + group * GROUP + i];
      }
      Buffer.putLong(target, start + group * width, bits);
    }
  }

  /** Two values a step halve the chain of dependent shifts. */
  private static void packPairs(
      long[] values, int from, int to, int width, byte[] target, int start) {
    int position = start;
    long pending = 0;
    int pendingBits = 0;
    for (int at = from; at < to; at += 2) {
      pending |= (values[at] | (values[at + 1] << width)) << pendingBits;
      pendingBits += 2 * width;
      Buffer.putLong(target, position, pending);
      position += pendingBits >>> 3;
      pending >>>= pendingBits & ~7;
      pendingBits &= 7;
    }
  }

  private static int packEach(
      long[] values, int from, int to, int width, byte[] target, int start) {
    int position = start;
    long pending = 0;
    int pendingBits = 0;
    for (int at = from; at < to; at++) {
      pending |= values[at] << pendingBits;
      pendingBits += width;
      Buffer.putLong(target, position, pending);
      position += pendingBits >>> 3;
      pending >>>= pendingBits & ~7;
      pendingBits &= 7;
    }
    return position + (pendingBits + 7) / Byte.SIZE;
  }
}
