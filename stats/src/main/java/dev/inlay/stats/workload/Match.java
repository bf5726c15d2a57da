package dev.inlay.stats.workload;

/** What statistics prove about a filter on some rows. Ordered from false to true. */
public enum Match {
  /** No row matches: inclusive evaluation fails, and the rows can be skipped. */
  CANNOT,
  MAY,
  /** Every row matches: strict evaluation holds. */
  MUST;

  /** What this and another finding on the same filter and rows prove together. */
  public Match refine(Match other) {
    return this == MAY ? other : this;
  }
}
