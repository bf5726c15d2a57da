package dev.inlay.rewriter.column;

import java.util.Arrays;

/**
 * Byte strings, numbered as they are added and stored as a plain page stores them: each after its
 * length. Those that are {@link #intern}ed are stored once. Sources need {@link Buffer#SLACK}.
 */
public final class TextPool {
  /** What {@link #offer} returns for a text that it did not take. */
  public static final int DECLINED = -1;

  /** The most hashes that one {@link #prefetch} takes. */
  public static final int PREFETCH = 128;

  private static final int CACHED_TEXTS = 4096;
  private static final int FIRST_SLOTS = 64;
  private static final int TRIAL_OFFERS = 8192;
  private static final int LEAST_REPEATS_PER_TRIAL = TRIAL_OFFERS / 128;
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private final Buffer bytes = new Buffer();
  private int[] starts = new int[FIRST_SLOTS];
  private final int[] touched = new int[PREFETCH];
  private int count;

  /** A text's hash in the upper half and its id plus one in the lower; 0 if free. */
  private long[] slots = new long[FIRST_SLOTS];

  private int slotMask = FIRST_SLOTS - 1;
  private int interned;
  private int offers;
  private int repeats;
  private boolean declining;

  public void clear() {
    truncate(0);
    slotMask = FIRST_SLOTS - 1;
    Arrays.fill(slots, 0, FIRST_SLOTS, 0);
    interned = 0;
    offers = 0;
    repeats = 0;
    declining = false;
  }

  /** Keeps the first texts only. The others must not have been interned. */
  public void truncate(int newCount) {
    count = newCount;
    bytes.resize(starts[count]);
  }

  public int count() {
    return count;
  }

  /** All texts, with their lengths. */
  public Buffer bytes() {
    return bytes;
  }

  public byte[] data() {
    return bytes.data();
  }

  public int from(int id) {
    return starts[id] + Integer.BYTES;
  }

  public int length(int id) {
    return starts[id + 1] - from(id);
  }

  public byte[] copy(int id) {
    return Arrays.copyOfRange(data(), from(id), starts[id + 1]);
  }

  /** The first seven bytes as a number, which is no greater for a lesser text. */
  public long head(int id) {
    return Long.reverseBytes(
            Buffer.getLong(data(), from(id)) & ~(-1L << (Byte.SIZE * Math.min(length(id), 7))))
        >>> 1;
  }

  /**
   * Draws some texts into the cache, with their misses overlapping, before they are copied one by
   * one.
   */
  public long touch(int[] ids, int from, int to) {
    byte[] data = data();
    long sum = 0;
    for (int at = from; at < to; at++) {
      sum += data[starts[ids[at]]] + data[starts[ids[at] + 1]];
    }
    return sum;
  }

  /** Compares two texts as unsigned bytes. */
  public int compare(int a, int b) {
    return compare(data(), from(a), length(a), data(), from(b), length(b));
  }

  /** A word at a time: for short texts, quicker than the library's vector loop. */
  private static int compare(byte[] a, int aFrom, int aLength, byte[] b, int bFrom, int bLength) {
    int common = Math.min(aLength, bLength);
    for (int at = 0; at < common; at += Long.BYTES) {
      long difference = Buffer.getLong(a, aFrom + at) ^ Buffer.getLong(b, bFrom + at);
      if (difference != 0) {
        int first = at + Long.numberOfTrailingZeros(difference) / Byte.SIZE;
        return first < common
            ? (a[aFrom + first] & 0xFF) - (b[bFrom + first] & 0xFF)
            : aLength - bLength;
      }
    }
    return aLength - bLength;
  }

  public long bytesWithLengths(long[] ids, int size) {
    long sum = 0;
    for (int at = 0; at < size; at++) {
      sum += starts[(int) ids[at] + 1] - starts[(int) ids[at]];
    }
    return sum;
  }

  public void appendTo(Buffer out, int id, boolean withLength) {
    int from = withLength ? starts[id] : from(id);
    out.write(data(), from, starts[id + 1] - from);
  }

  public boolean isDistinct() {
    return interned == count;
  }

  /** Whether {@link #offer} has given up, because the texts hardly ever repeat. */
  public boolean isDeclining() {
    return declining;
  }

  /** Copies a text with its length, and returns where it ends in the target. */
  public int copyWithLength(int id, byte[] target, int at) {
    int length = starts[id + 1] - starts[id];
    System.arraycopy(data(), starts[id], target, at, length);
    return at + length;
  }

  public int add(byte[] source, int from, int length) {
    bytes.writeInt(length);
    bytes.write(source, from, length);
    reserveIds(1);
    starts[++count] = bytes.size();
    return count - 1;
  }

  /**
   * Adds texts that each follow their length, which the caller has checked. They get consecutive
   * ids.
   */
  public void addAll(byte[] source, int from, int to, int texts) {
    reserveIds(texts);
    int shift = bytes.size() - from;
    for (int at = from; at < to; ) {
      at += Integer.BYTES + Buffer.getInt(source, at);
      starts[++count] = at + shift;
    }
    bytes.write(source, from, to - from);
  }

  /** Adds a text that the caller knows to be new, without making it known to {@link #intern}. */
  public int addDistinct(TextPool source, int id) {
    interned++;
    return add(source.data(), source.from(id), source.length(id));
  }

  /** Returns the id of a text, adding it if it is new. */
  public int intern(byte[] source, int from, int length, int hash) {
    return find(source, from, length, hash, true);
  }

  public int intern(TextPool source, int id) {
    return intern(
        source.data(),
        source.from(id),
        source.length(id),
        hash(source.data(), source.from(id), source.length(id)));
  }

  /** Returns the id here of each text of another pool. */
  public int[] internAll(TextPool source) {
    int[] ids = new int[source.count];
    for (int id = 0; id < ids.length; id++) {
      ids[id] = intern(source, id);
    }
    return ids;
  }

  /**
   * Draws what lookups of these hashes will read into the cache. One lookup is three dependent
   * misses; here the misses of many overlap.
   */
  public void prefetch(int[] hashes, int size) {
    if (count < CACHED_TEXTS) {
      return;
    }
    for (int at = 0; at < size; at++) {
      touched[at] = (int) slots[hashes[at] & slotMask];
    }
    for (int at = 0; at < size; at++) {
      touched[at] = starts[touched[at]];
    }
    byte[] data = data();
    for (int at = 0; at < size; at++) {
      touched[at] = data[touched[at]] + data[Math.max(0, touched[at] - 40)];
    }
  }

  /**
   * As {@link #intern}, but declines a new text if there is no room, and all texts once a trial
   * finds too few repeats.
   */
  public int offer(byte[] source, int from, int length, int hash, boolean hasRoom) {
    int known = count;
    int id = find(source, from, length, hash, hasRoom);
    repeats += id != DECLINED && id < known ? 1 : 0;
    if (++offers == TRIAL_OFFERS) {
      declining = repeats < LEAST_REPEATS_PER_TRIAL;
      offers = 0;
      repeats = 0;
    }
    return id;
  }

  private int find(byte[] source, int from, int length, int hash, boolean addIfNew) {
    int slot = hash & slotMask;
    for (long entry; (entry = slots[slot]) != 0; slot = (slot + 1) & slotMask) {
      int id = (int) entry - 1;
      if ((int) (entry >>> 32) == hash
          && compare(data(), from(id), length(id), source, from, length) == 0) {
        return id;
      }
    }
    if (!addIfNew) {
      return DECLINED;
    }
    slots[slot] = ((long) hash << 32) | (add(source, from, length) + 1L);
    if (++interned > slotMask / 2) {
      growSlots();
    }
    return count - 1;
  }

  private void growSlots() {
    long[] old = Arrays.copyOf(slots, slotMask + 1);
    slotMask = slotMask * 4 + 3;
    if (slots.length <= slotMask) {
      slots = new long[slotMask + 1];
    } else {
      Arrays.fill(slots, 0, slotMask + 1, 0);
    }
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & slotMask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & slotMask;
        }
        slots[slot] = entry;
      }
    }
  }

  private void reserveIds(int more) {
    if (count + more >= starts.length) {
      starts = Arrays.copyOf(starts, Buffer.grown(count + count / 2L + more + 1));
    }
  }

  public static int hash(byte[] source, int from, int length) {
    long hash = length;
    int at = from;
    for (int last = from + length - Long.BYTES; at <= last; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ Buffer.getLong(source, at)) * GOLDEN, 29);
    }
    hash = (hash ^ (Buffer.getLong(source, at) & ~(-1L << (Byte.SIZE * (length & 7))))) * GOLDEN;
    return (int) (((hash ^ (hash >>> 32)) * GOLDEN) >>> 32);
  }
}
