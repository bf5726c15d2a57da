package dev.inlay.zorder;

/**
 * What some rows hold of one key.
 *
 * @param from the position, among the sample's values in order, at which their least value starts
 * @param to the position after their greatest; equal to {@code from} if they have no value
 * @param ties the mean number of sampled rows that share a row's value
 */
record Span(int from, int to, double ties, double nullShare, double nanShare) {
  /** Measures every {@code stride}-th row of a range, and its last. */
  static Span of(RankedKey key, int[] rows, int from, int to, int stride) {
    int min = Integer.MAX_VALUE;
    int max = 0;
    int seen = 0;
    int nulls = 0;
    int nans = 0;
    long ties = 0;
    for (int at = from; at < to + stride - 1; at += stride) {
      int rank = key.rank(rows[Math.min(at, to - 1)]);
      seen++;
      if (rank > key.distinctValues()) {
        nans++;
      } else if (rank == RankedKey.NULL_RANK) {
        nulls++;
      } else {
        min = Math.min(min, rank);
        max = Math.max(max, rank);
        ties += key.rowsOfRank(rank);
      }
    }
    return new Span(
        max == 0 ? 0 : key.valuesBelow(min),
        key.valuesBelow(max + 1),
        (double) ties / seen,
        (double) nulls / seen,
        (double) nans / seen);
  }

  /**
   * The share of the filters that read a row once the span is cut into slabs, given the share that
   * would were there no NaN.
   */
  double withNaN(double bounded, double all, double slabs) {
    // A part that holds one NaN has no bounds, and NaN is spread over the whole last slab.
    return nanShare == 0 ? bounded : bounded + (all - bounded) * Math.max(nanShare, 1 / slabs);
  }
}
