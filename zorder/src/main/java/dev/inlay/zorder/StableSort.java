package dev.inlay.zorder;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/**
 * Stable radix sorts of row numbers. Keeps 20 bytes of scratch per row between calls; not
 * thread-safe.
 */
public final class StableSort {
  private static final int DIGIT_BITS = 11;
  private static final int INSERTION_LIMIT = 64;

  /** A text is sorted this many bytes at a time; the long's last byte holds how many were left. */
  private static final int CHUNK_BYTES = 7;

  private final int[] counts = new int[(1 << DIGIT_BITS) + 1];
  private long[] keys = {};
  private long[] spareKeys = {};
  private int[] spareRows = {};

  /** The row numbers from 0, in order. */
  public static int[] identity(int size) {
    int[] rows = new int[size];
    for (int row = 0; row < size; row++) {
      rows[row] = row;
    }
    return rows;
  }

  /** Sorts a range of rows by a signed number. */
  public void byNumber(int[] rows, int from, int to, IntToLongFunction number) {
    if (keys.length < to) {
      keys = new long[rows.length];
      spareKeys = new long[rows.length];
      spareRows = new int[rows.length];
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int at = from; at < to; at++) {
      keys[at] = number.applyAsLong(rows[at]);
      min = Math.min(min, keys[at]);
      max = Math.max(max, keys[at]);
    }
    if (to - from <= INSERTION_LIMIT) {
      insertionSort(rows, from, to);
      return;
    }
    for (int shift = 0;
        shift < Long.SIZE - Long.numberOfLeadingZeros(max - min);
        shift += DIGIT_BITS) {
      countDigits(from, to, min, shift);
      distribute(rows, from, to, min, shift);
    }
  }

  /** Sorts a range of rows by unsigned bytes. */
  public void byText(int[] rows, int from, int to, IntFunction<byte[]> text) {
    Deque<int[]> tied = new ArrayDeque<>();
    tied.push(new int[] {from, to, 0});
    while (!tied.isEmpty()) {
      int[] range = tied.pop();
      int depth = range[2];
      byNumber(rows, range[0], range[1], row -> chunk(text.apply(row), depth));
      for (int start = range[0], end; start < range[1]; start = end) {
        end = start + 1;
        while (end < range[1] && keys[end] == keys[start]) {
          end++;
        }
        if (end - start > 1 && (keys[start] & 0xFF) > CHUNK_BYTES) {
          tied.push(new int[] {start, end, depth + CHUNK_BYTES});
        }
      }
    }
  }

  private static long chunk(byte[] text, int depth) {
    return (TextCuts.head(text, depth, text.length) & ~0xFFL)
        | Math.min(text.length - depth, CHUNK_BYTES + 1);
  }

  private void insertionSort(int[] rows, int from, int to) {
    for (int at = from + 1; at < to; at++) {
      long key = keys[at];
      int row = rows[at];
      int hole = at;
      for (; hole > from && keys[hole - 1] > key; hole--) {
        keys[hole] = keys[hole - 1];
        rows[hole] = rows[hole - 1];
      }
      keys[hole] = key;
      rows[hole] = row;
    }
  }

  private void countDigits(int from, int to, long min, int shift) {
    Arrays.fill(counts, 0);
    counts[0] = from;
    for (int at = from; at < to; at++) {
      counts[digit(keys[at], min, shift) + 1]++;
    }
    for (int digit = 1; digit < counts.length; digit++) {
      counts[digit] += counts[digit - 1];
    }
  }

  private void distribute(int[] rows, int from, int to, long min, int shift) {
    for (int at = from; at < to; at++) {
      int target = counts[digit(keys[at], min, shift)]++;
      spareKeys[target] = keys[at];
      spareRows[target] = rows[at];
    }
    System.arraycopy(spareKeys, from, keys, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
  }

  private static int digit(long key, long min, int shift) {
    return (int) ((key - min) >>> shift) & ((1 << DIGIT_BITS) - 1);
  }
}
