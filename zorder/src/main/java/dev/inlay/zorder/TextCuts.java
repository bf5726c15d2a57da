package dev.inlay.zorder;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The values at which one key is cut. A text's code says only where it falls among them: odd on a
 * cut, even between two.
 */
final class TextCuts {
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final transient RankedKey key;
  private final byte[][] cuts;
  private final int sharedPrefix;

  /** The eight bytes after the shared prefix of each cut, which decide most comparisons. */
  private final long[] heads;

  /** A key of numbers needs no cuts, as its values are their own codes. */
  TextCuts(RankedKey key, BitSet cutRanks) {
    this.key = key;
    cuts =
        cutRanks.stream()
            .filter(rank -> key.isText() && rank != RankedKey.NULL_RANK)
            .mapToObj(key::text)
            .toArray(byte[][]::new);
    int mismatch = cuts.length == 0 ? 0 : Arrays.mismatch(cuts[0], cuts[cuts.length - 1]);
    sharedPrefix = mismatch < 0 ? cuts[0].length : mismatch;
    heads = Arrays.stream(cuts).mapToLong(cut -> head(cut, sharedPrefix, cut.length)).toArray();
  }

  /** The code of a sampled value of either kind of key. */
  long codeOfRank(int rank) {
    if (rank == RankedKey.NULL_RANK) {
      return Layout.NULL;
    }
    return key.isText() ? code(key.text(rank), 0, key.text(rank).length) : key.code(rank);
  }

  long code(byte[] data, int from, int fullLength) {
    int length = Math.min(fullLength, Layout.TEXT_BYTES);
    if (cuts.length == 0) {
      return 0;
    }
    int byPrefix =
        Arrays.compareUnsigned(
            data, from, from + Math.min(length, sharedPrefix), cuts[0], 0, sharedPrefix);
    if (byPrefix != 0) {
      return byPrefix < 0 ? 0 : 2L * cuts.length;
    }
    long head = head(data, from + sharedPrefix, from + length);
    int low = firstHeadFrom(head);
    int high = low < cuts.length && heads[low] == head ? cuts.length : low;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order =
          heads[middle] > head
              ? -1
              : Arrays.compareUnsigned(
                  data, from, from + length, cuts[middle], 0, cuts[middle].length);
      if (order == 0) {
        return 2L * middle + 1;
      } else if (order < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return 2L * low;
  }

  private int firstHeadFrom(long head) {
    int base = 0;
    for (int size = heads.length; size > 1; size -= size >>> 1) {
      base += (size >>> 1) & -CutTree.isLess(heads[base + (size >>> 1) - 1], head);
    }
    return base + CutTree.isLess(heads[base], head);
  }

  /** Up to eight bytes, padded with zeros, as a signed number of the same order. */
  static long head(byte[] data, int from, int to) {
    long bits = 0;
    if (to - from >= Long.BYTES) {
      bits = (long) BIG_ENDIAN.get(data, from);
    } else {
      for (int at = from; at < to; at++) {
        bits |= (data[at] & 0xFFL) << (Long.SIZE - Byte.SIZE * (at - from + 1));
      }
    }
    return bits ^ Long.MIN_VALUE;
  }
}
