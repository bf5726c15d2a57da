package dev.inlay.zorder;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Consecutive ranges of the plain order on all keys, found by binary search among sampled rows. */
final class SortedRanges implements Layout {
  private final Shape shape;
  private final TextCuts[] textCuts;
  private final transient int[] sampledLeaves;

  /** For each range, the codes and the ordinal of the row at which it starts. */
  private final long[][] starts;

  /** The first key's code of each start, which alone decides for most rows. */
  private final long[] firstCodes;

  private final int[] leafOfRange;
  private final int[] firstRangeOfPart;

  SortedRanges(KeySample sample, Parts parts) {
    shape = parts.shape();
    List<RankedKey> keys = sample.keys();
    int[] sorted = StableSort.identity(sample.size());
    StableSort sorter = new StableSort();
    for (int key = keys.size() - 1; key >= 0; key--) {
      sorter.byNumber(sorted, 0, sorted.length, keys.get(key)::rank);
    }
    int[] firstRows = new int[parts.shapes().stream().mapToInt(Shape::leaves).sum()];
    leafOfRange = new int[firstRows.length];
    firstRangeOfPart = new int[parts.shapes().size() + 1];
    sampledLeaves = new int[sorted.length];
    divide(parts, sorted, firstRows);
    textCuts = new TextCuts[keys.size()];
    starts = new long[firstRows.length][keys.size() + 1];
    for (int key = 0; key < keys.size(); key++) {
      BitSet ranks = new BitSet();
      Arrays.stream(firstRows).filter(row -> row >= 0).map(keys.get(key)::rank).forEach(ranks::set);
      textCuts[key] = new TextCuts(keys.get(key), ranks);
      for (int at = 0; at < firstRows.length; at++) {
        if (firstRows[at] < 0) {
          continue;
        }
        starts[at][key] = textCuts[key].codeOfRank(keys.get(key).rank(firstRows[at]));
        starts[at][keys.size()] = sample.rows().ordinal(firstRows[at]);
      }
    }
    firstCodes = Arrays.stream(starts).mapToLong(start -> start[0]).toArray();
  }

  /**
   * Gives the ranges of each part equal shares of its rows. A part without any has one range, and
   * no first row.
   */
  private void divide(Parts parts, int[] sorted, int[] firstRows) {
    int[] ends = parts.gather(sorted);
    int range = 0;
    int firstFile = 0;
    for (int part = 0; part < ends.length; part++) {
      Shape own = parts.shapes().get(part);
      int from = part == 0 ? 0 : ends[part - 1];
      long rows = (long) ends[part] - from;
      for (int leaf = 0; leaf < (rows == 0 ? 1 : own.leaves()); leaf++, range++) {
        int rowGroup = leaf / own.pagesPerRowGroup();
        int file = firstFile + rowGroup / own.rowGroupsPerFile();
        leafOfRange[range] =
            (file * shape.rowGroupsPerFile() + rowGroup % own.rowGroupsPerFile())
                    * shape.pagesPerRowGroup()
                + leaf % own.pagesPerRowGroup();
        int first = from + (int) (leaf * rows / own.leaves());
        firstRows[range] = rows == 0 ? -1 : sorted[first];
        for (int at = first; at < from + (leaf + 1) * rows / own.leaves(); at++) {
          sampledLeaves[sorted[at]] = leafOfRange[range];
        }
      }
      firstRangeOfPart[part + 1] = range;
      firstFile += own.files();
    }
  }

  @Override
  public void routeParts(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    for (int row = 0; row < rows; row++) {
      leaves[row] = leafOf(codes, row, firstOrdinal + row, leaves[row]);
    }
  }

  /** A part's first range takes all below the second, so its start is never compared. */
  private int leafOf(long[][] codes, int row, long ordinal, int part) {
    int end = firstRangeOfPart[part + 1];
    int low = lastRangeBelow(codes[0][row], firstRangeOfPart[part], end) + 1;
    for (int high = low < end && firstCodes[low] == codes[0][row] ? end : low; low < high; ) {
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
    return leafOfRange[low - 1];
  }

  /** Searches without a branch, since the turns are unpredictable. */
  private int lastRangeBelow(long code, int first, int end) {
    int base = first;
    for (int size = end - first; size > 1; size -= size >>> 1) {
      base += (size >>> 1) & -CutTree.isLess(firstCodes[base + (size >>> 1)], code);
    }
    return base;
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
