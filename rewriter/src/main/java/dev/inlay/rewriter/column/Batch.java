package dev.inlay.rewriter.column;

import java.util.Arrays;

/**
 * Whole rows of one leaf column: a repetition and a definition level per entry, and the values.
 *
 * <p>Values are <em>dense</em>, with no slots for nulls, as they are read and written. {@link
 * #spread} gives every entry a slot, which {@link #gather} needs of its source. Levels that are
 * always zero are not stored.
 */
public final class Batch {
  private static final int SHORT_ROW = 6;

  private int[] entryOrder = {};
  private byte[] repetitions = {};
  private byte[] definitions = {};
  private long[] values = {};
  private int[] rowStarts = {};
  private int maxRepetition;
  private int maxDefinition;
  private int entries;
  private int present;
  private int rows;

  /** The least and the greatest of the first values, as signed numbers; zeros if there are none. */
  public static long[] range(long[] values, int count) {
    long min = count == 0 ? 0 : values[0];
    long max = min;
    for (int at = 1; at < count; at++) {
      // Branches, which are nearly never taken, beat conditional moves that each wait for the last.
      if (values[at] < min) {
        min = values[at];
      } else if (values[at] > max) {
        max = values[at];
      }
    }
    return new long[] {min, max};
  }

  /** Empties the batch for a column with the given greatest levels. */
  public void reset(int newMaxRepetition, int newMaxDefinition) {
    maxRepetition = newMaxRepetition;
    maxDefinition = newMaxDefinition;
    entries = 0;
    present = 0;
  }

  /** Makes room for more entries; the arrays may be replaced. */
  public void reserve(long more) {
    if (entries + more > values.length) {
      int capacity = Buffer.grown(entries + more);
      values = Arrays.copyOf(values, capacity);
      repetitions = Arrays.copyOf(repetitions, capacity);
      definitions = Arrays.copyOf(definitions, capacity);
    }
  }

  /**
   * Takes in entries that were written to reserved room. Their definition levels may be left out if
   * none is null.
   */
  public void advance(int moreEntries, int morePresent) {
    if (moreEntries == morePresent && maxDefinition > 0) {
      Arrays.fill(definitions, entries, entries + moreEntries, (byte) maxDefinition);
    }
    entries += moreEntries;
    present += morePresent;
  }

  public byte[] repetitions() {
    return repetitions;
  }

  public byte[] definitions() {
    return definitions;
  }

  public long[] values() {
    return values;
  }

  public int entries() {
    return entries;
  }

  /** The entries that have a value. */
  public int present() {
    return present;
  }

  public boolean isRepeated() {
    return maxRepetition > 0;
  }

  public boolean isNull(int entry) {
    return present < entries && definitions[entry] != maxDefinition;
  }

  /** The first entry of a row, once spread. The row after the last starts at the end. */
  public int rowStart(int row) {
    return isRepeated() ? rowStarts[row] : row;
  }

  /**
   * Moves each value to its entry's slot, and finds where rows start. A null's slot gets some other
   * entry's value.
   */
  public void spread() {
    for (int entry = entries - 1, value = present - 1; entry > value && present > 0; entry--) {
      values[entry] = values[Math.max(0, value)];
      value -= isDefined(definitions[entry]);
    }
    if (isRepeated()) {
      findRowStarts();
    }
  }

  /** Known once spread. */
  public int rows() {
    return isRepeated() ? rows : entries;
  }

  private void findRowStarts() {
    if (rowStarts.length <= entries) {
      rowStarts = new int[values.length + 1];
    }
    int row = 0;
    for (int entry = 0; entry < entries; entry++) {
      rowStarts[row] = entry;
      row += (repetitions[entry] - 1) >>> 31;
    }
    rowStarts[row] = entries;
    rows = row;
  }

  /**
   * Replaces this batch's content by the rows {@code order[from]} to {@code order[to - 1]} of a
   * spread batch.
   */
  public void gather(Batch source, int[] order, int from, int to) {
    reset(source.maxRepetition, source.maxDefinition);
    if (source.isRepeated()) {
      int count = listEntries(source.rowStarts, order, from, to);
      reserve(count);
      gatherRepetitions(source.repetitions, count);
      gatherNullable(source, entryOrder, 0, count);
      return;
    }
    reserve(to - from);
    if (source.present < source.entries) {
      gatherNullable(source, order, from, to);
    } else {
      gatherValues(source.values, order, from, to, values);
      advance(to - from, to - from);
    }
  }

  private static void gatherValues(long[] source, int[] order, int from, int to, long[] target) {
    for (int at = from; at < to; at++) {
      target[at - from] = source[order[at]];
    }
  }

  private void gatherNullable(Batch source, int[] order, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      byte level = source.definitions[order[at]];
      definitions[at - from] = level;
      values[count] = source.values[order[at]];
      count += isDefined(level);
    }
    entries = to - from;
    present = count;
  }

  /** Fills {@link #entryOrder} and returns its length. */
  private int listEntries(int[] starts, int[] order, int from, int to) {
    int next = 0;
    for (int at = from; at < to; at++) {
      int start = starts[order[at]];
      int length = starts[order[at] + 1] - start;
      if (length + SHORT_ROW > entryOrder.length - next) {
        entryOrder = Arrays.copyOf(entryOrder, Buffer.grown(2L * next + length + SHORT_ROW));
      }
      // Listing too many, which the next row overwrites, spares a branch that no one can predict.
      for (int entry = 0; entry < SHORT_ROW; entry++) {
        entryOrder[next + entry] = start + entry;
      }
      for (int entry = SHORT_ROW; entry < length; entry++) {
        entryOrder[next + entry] = start + entry;
      }
      next += length;
    }
    return next;
  }

  private void gatherRepetitions(byte[] source, int count) {
    for (int at = 0; at < count; at++) {
      repetitions[at] = source[entryOrder[at]];
    }
  }

  /** 1 or 0, without a branch: nulls are unpredictable. */
  private int isDefined(byte level) {
    return (maxDefinition - level - 1) >>> 31;
  }
}
