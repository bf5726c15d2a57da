package dev.inlay.zorder;

/**
 * One side of a cell's box, in narrow filters on that key.
 *
 * @param weight all of them
 * @param width those that meet the cell's bounds
 * @param floor those that would still meet a row's part if every value had its own: cuts cannot go
 *     below it
 */
record Extent(double weight, double width, double floor, Span span) {
  static Extent of(RankedKey key, Span span, double weight) {
    double perValue = weight / Math.max(1, key.values());
    return new Extent(weight, (span.to() - span.from()) * perValue, span.ties() * perValue, span);
  }

  /** The most slabs that still narrow this side. */
  double usefulSlabs() {
    return width == 0 ? 1 : Math.max(1, width / floor);
  }

  /** The share of the cell's rows that a filter reads when this side is cut into slabs. */
  double shareRead(double slabs) {
    return span.withNaN(Math.max(floor, width / slabs), weight, slabs);
  }
}
