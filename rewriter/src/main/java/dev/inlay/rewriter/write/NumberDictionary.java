package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.zorder.StableSort;
import java.util.Arrays;

/**
 * Finds the distinct numbers of a chunk, in ascending order since that compresses best, and
 * replaces each by its id.
 */
final class NumberDictionary {
  /** A range of values up to this many times their count is indexed directly instead of hashed. */
  private static final int DIRECT_SPREAD = 4;

  private static final int TRIAL_VALUES = 8192;
  private static final int LEAST_REPEATS_IN_TRIAL = TRIAL_VALUES / 128;
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private final StableSort sorter = new StableSort();
  private long[] distinct = {};
  private int size;

  /** Per slot, an index into {@code distinct} plus one; 0 if free. */
  private int[] slots = {};

  private int slotBits;

  long[] values() {
    return distinct;
  }

  int size() {
    return size;
  }

  /**
   * Returns false, and leaves the values as they are, if more than {@code limit} of them are
   * distinct.
   */
  boolean encode(long[] values, int count, long min, long max, int limit) {
    if (distinct.length <= limit) {
      distinct = new long[Buffer.grown(limit + 1L)];
    }
    size = 0;
    boolean direct = max - min >= 0 && max - min < Math.min(1 << 22, (long) DIRECT_SPREAD * count);
    return direct
        ? encodeDirectly(values, count, min, (int) (max - min + 1), limit)
        : encodeHashed(values, count, limit);
  }

  /** Replaces each id by its number. */
  void decode(long[] ids, int count) {
    for (int at = 0; at < count; at++) {
      ids[at] = distinct[(int) ids[at]];
    }
  }

  private boolean encodeDirectly(long[] values, int count, long min, int range, int limit) {
    clearSlots(range);
    mark(values, count, min);
    for (int offset = 0; offset < range && size <= limit; offset++) {
      int marked = slots[offset];
      slots[offset] = size;
      distinct[size] = min + offset;
      size += marked;
    }
    if (size > limit) {
      return false;
    }
    replaceDirectly(values, count, min);
    return true;
  }

  private void mark(long[] values, int count, long min) {
    for (int at = 0; at < count; at++) {
      slots[(int) (values[at] - min)] = 1;
    }
  }

  private void replaceDirectly(long[] values, int count, long min) {
    for (int at = 0; at < count; at++) {
      values[at] = slots[(int) (values[at] - min)];
    }
  }

  private boolean encodeHashed(long[] values, int count, int limit) {
    rehash(Math.min(count, TRIAL_VALUES));
    for (int from = 0; from < count; from += TRIAL_VALUES) {
      int to = Math.min(count, from + TRIAL_VALUES);
      if (size + TRIAL_VALUES > 1 << (slotBits - 1) && from > 0) {
        rehash(size + TRIAL_VALUES);
      }
      int done = replaceHashed(values, from, to, limit);
      if (done < to || (to == TRIAL_VALUES && to - size < LEAST_REPEATS_IN_TRIAL)) {
        decode(values, done);
        return false;
      }
    }
    sortIds(values, count);
    return true;
  }

  /** Returns where it had to stop. */
  private int replaceHashed(long[] values, int from, int to, int limit) {
    for (int at = from; at < to; at++) {
      int slot = slotOf(values[at]);
      if (slots[slot] == 0) {
        if (size == limit) {
          return at;
        }
        distinct[size++] = values[at];
        slots[slot] = size;
      }
      values[at] = slots[slot] - 1L;
    }
    return to;
  }

  private int slotOf(long value) {
    int slot = (int) (((value ^ (value >>> 32)) * GOLDEN) >>> (Long.SIZE - slotBits));
    while (slots[slot] != 0 && distinct[slots[slot] - 1] != value) {
      slot = (slot + 1) & ((1 << slotBits) - 1);
    }
    return slot;
  }

  private void rehash(int capacity) {
    slotBits = HybridEncoder.width(capacity) + 2;
    clearSlots(1 << slotBits);
    for (int id = 0; id < size; id++) {
      slots[slotOf(distinct[id])] = id + 1;
    }
  }

  private void sortIds(long[] values, int count) {
    long[] unsorted = Arrays.copyOf(distinct, size);
    int[] order = StableSort.identity(size);
    sorter.byNumber(order, 0, size, id -> unsorted[id]);
    for (int rank = 0; rank < size; rank++) {
      distinct[rank] = unsorted[order[rank]];
      slots[order[rank]] = rank;
    }
    replaceDirectly(values, count, 0);
  }

  private void clearSlots(int count) {
    if (slots.length < count) {
      slots = new int[Buffer.grown(count)];
    } else {
      Arrays.fill(slots, 0, count, 0);
    }
  }
}
