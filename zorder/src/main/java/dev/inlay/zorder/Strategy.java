package dev.inlay.zorder;

/** The kinds of layout. */
public enum Strategy {
  /** Cells that are narrow on every key; see {@link CutTreeBuilder}. */
  ZORDER,
  /** A plain ascending order on the keys in turn, nulls first and NaN last. */
  SORT;

  /** Lays the sampled rows out. The sample must not be empty. */
  public Layout layout(KeySample sample, Shape shape) {
    return this == ZORDER
        ? new CutTreeBuilder(sample, shape).build()
        : new SortedRanges(sample, shape);
  }
}
