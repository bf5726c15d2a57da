package dev.inlay.zorder;

/**
 * One side of a cell's box, in shares of the filters on that key.
 *
 * @param width the share that meets the cell's bounds
 * @param floor the share that would still meet a row's part if every value had its own: cuts cannot
 *     go below it
 * @param nanShare the share of the cell's rows that are NaN
 */
record Extent(double width, double floor, double nanShare) {
  /** Measures every {@code stride}-th row of a range, and its last. */
  static Extent of(RankedKey key, int[] rows, int from, int to, int stride) {
    int min = Integer.MAX_VALUE;
    int max = 0;
    int seen = 0;
    int nans = 0;
    long ties = 0;
    for (int at = from; at < to + stride - 1; at += stride) {
      int rank = key.rank(rows[Math.min(at, to - 1)]);
      seen++;
      if (rank > key.distinctValues()) {
        nans++;
      } else if (rank != RankedKey.NULL_RANK) {
        min = Math.min(min, rank);
        max = Math.max(max, rank);
        ties += key.rowsOfRank(rank);
      }
    }
    double values = Math.max(1, key.values());
    double width = max == 0 ? 0 : (key.valuesBelow(max + 1) - key.valuesBelow(min)) / values;
    return new Extent(width, ties / values / seen, (double) nans / seen);
  }

  /** The most slabs that still narrow this side. */
  double usefulSlabs() {
    return width == 0 ? 1 : Math.max(1, width / floor);
  }

  /** The share of the cell's rows that a filter reads when this side is cut into slabs. */
  double shareRead(double slabs) {
    double bounded = Math.max(floor, width / slabs);
    // A part that holds one NaN has no bounds, and NaN is spread over the whole last slab.
    return nanShare == 0 ? bounded : bounded + (1 - bounded) * Math.max(nanShare, 1 / slabs);
  }
}
