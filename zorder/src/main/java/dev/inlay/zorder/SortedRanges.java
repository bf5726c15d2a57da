package dev.inlay.zorder;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Consecutive ranges of the plain order on all keys, found by binary search among sampled rows. */
final class SortedRanges implements Layout {
  private final Shape shape;
  private final TextCuts[] textCuts;
  private final transient int[] sampledLeaves;

  /** For each leaf but the first, the codes and the ordinal of the row at which it starts. */
  private final long[][] starts;

  SortedRanges(KeySample sample, Shape shape) {
    this.shape = shape;
    List<RankedKey> keys = sample.keys();
    int[] sorted = StableSort.identity(sample.size());
    StableSort sorter = new StableSort();
    for (int key = keys.size() - 1; key >= 0; key--) {
      sorter.byNumber(sorted, 0, sorted.length, keys.get(key)::rank);
    }
    int[] firstRows = new int[shape.leaves() - 1];
    sampledLeaves = new int[sorted.length];
    for (int leaf = 1; leaf < shape.leaves(); leaf++) {
      firstRows[leaf - 1] = sorted[firstPosition(leaf)];
      for (int at = firstPosition(leaf); at < firstPosition(leaf + 1); at++) {
        sampledLeaves[sorted[at]] = leaf;
      }
    }
    textCuts = new TextCuts[keys.size()];
    starts = new long[firstRows.length][keys.size() + 1];
    for (int key = 0; key < keys.size(); key++) {
      BitSet ranks = new BitSet();
      Arrays.stream(firstRows).map(keys.get(key)::rank).forEach(ranks::set);
      textCuts[key] = new TextCuts(keys.get(key), ranks);
      for (int at = 0; at < firstRows.length; at++) {
        starts[at][key] = textCuts[key].codeOfRank(keys.get(key).rank(firstRows[at]));
        starts[at][keys.size()] = sample.rows().ordinal(firstRows[at]);
      }
    }
  }

  private int firstPosition(int leaf) {
    return (int) ((long) leaf * sampledLeaves.length / shape.leaves());
  }

  @Override
  public void route(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    for (int row = 0; row < rows; row++) {
      leaves[row] = leafOf(codes, row, firstOrdinal + row);
    }
  }

  private int leafOf(long[][] codes, int row, long ordinal) {
    int low = 0;
    for (int high = starts.length; low < high; ) {
      int middle = (low + high) >>> 1;
      long[] start = starts[middle];
      int key = 0;
      while (key < textCuts.length && codes[key][row] == start[key]) {
        key++;
      }
      if ((key < textCuts.length ? codes[key][row] : ordinal) < start[key]) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  @Override
  public long textCode(int key, byte[] data, int from, int length) {
    return textCuts[key].code(data, from, length);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public boolean sortsRows() {
    return true;
  }

  @Override
  public int leafOfSampled(int row) {
    return sampledLeaves[row];
  }
}
