package dev.inlay.zorder;

/** The kinds of layout. */
public enum Strategy {
  /** Cells that are narrow on every key; see {@link CutTreeBuilder}. */
  ZORDER,
  /** A plain ascending order on the keys in turn, nulls first and NaN last. */
  SORT;

  /** Lays the sampled rows out. The sample must not be empty. */
  public Layout layout(KeySample sample, Shape shape, Demand demand) {
    return layout(sample, Parts.one(shape), demand);
  }

  public Layout layout(KeySample sample, Parts parts, Demand demand) {
    return this == ZORDER
        ? new CutTreeBuilder(sample, parts, demand).build()
        : new SortedRanges(sample, parts);
  }

  /** For narrow filters on each key, equally often. */
  public Layout layout(KeySample sample, Shape shape) {
    return layout(sample, shape, Demand.narrow(sample, key -> 1));
  }
}
