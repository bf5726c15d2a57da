package dev.inlay.zorder;

import java.util.Arrays;

/**
 * One key of a sample. Rank 0 is null; the distinct values follow in order, and NaN, if there is
 * any, is last.
 */
public final class RankedKey {
  public static final int NULL_RANK = 0;

  private final KeyRows rows;
  private final int key;
  private final int[] sorted;
  private final int[] ranks;
  private final int[] firstOfRank;
  private final int valueRanks;

  /** In a floating-point key, the greatest long stands for NaN. */
  public RankedKey(KeyRows rows, int key, boolean floating) {
    this.rows = rows;
    this.key = key;
    long[] numbers = rows.numbers(key);
    sorted = StableSort.identity(rows.size());
    StableSort sorter = new StableSort();
    sorter.byNumber(sorted, 0, sorted.length, row -> numbers[row]);
    int nulls = 0;
    while (nulls < sorted.length && numbers[sorted[nulls]] == Layout.NULL) {
      nulls++;
    }
    if (rows.isText(key)) {
      sorter.byText(sorted, nulls, sorted.length, row -> rows.text(key, row));
    }
    ranks = new int[sorted.length];
    int[] firsts = new int[sorted.length + 2];
    int rank = NULL_RANK;
    for (int at = nulls; at < sorted.length; at++) {
      if (at == nulls || differ(sorted[at - 1], sorted[at])) {
        firsts[++rank] = at;
      }
      ranks[sorted[at]] = rank;
    }
    firsts[rank + 1] = sorted.length;
    firstOfRank = Arrays.copyOf(firsts, rank + 2);
    valueRanks = floating && rank > NULL_RANK && number(rank) == Long.MAX_VALUE ? rank - 1 : rank;
  }

  public boolean isText() {
    return rows.isText(key);
  }

  public int rank(int row) {
    return ranks[row];
  }

  /** The count of distinct values, null and NaN aside; they have the ranks from 1 to this. */
  public int distinctValues() {
    return valueRanks;
  }

  /** The count of rows that are neither null nor NaN. */
  public int values() {
    return valuesBelow(valueRanks + 1);
  }

  /** The count of rows whose value is not null and ranks lower. */
  public int valuesBelow(int rank) {
    return firstOfRank[rank] - firstOfRank[1];
  }

  /** The row that holds the value at a position from 0 to {@link #values}, in ascending order. */
  public int rowOfValue(int position) {
    return sorted[firstOfRank[1] + position];
  }

  public long number(int rank) {
    return Layout.numberOfCode(code(rank));
  }

  long code(int rank) {
    return rows.numbers(key)[sorted[firstOfRank[rank]]];
  }

  public byte[] text(int rank) {
    return rows.text(key, sorted[firstOfRank[rank]]);
  }

  /** Rows in ascending order, ties in input order. The caller may change the array. */
  int[] sortedRows() {
    return sorted.clone();
  }

  int rowsOfRank(int rank) {
    return firstOfRank[rank + 1] - firstOfRank[rank];
  }

  private boolean differ(int a, int b) {
    return isText()
        ? !Arrays.equals(rows.text(key, a), rows.text(key, b))
        : rows.numbers(key)[a] != rows.numbers(key)[b];
  }
}
