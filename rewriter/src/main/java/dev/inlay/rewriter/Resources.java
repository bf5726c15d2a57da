package dev.inlay.rewriter;

import dev.inlay.rewriter.shuffle.TempSpace;

/**
 * What a rewrite may use.
 *
 * @param memoryBytes heap for all threads together
 */
public record Resources(int threads, long memoryBytes, TempSpace temp) {
  /** Routed rows take this share of a thread's memory before they spill. */
  private static final double SPOOL_SHARE = 0.45;

  private static final double SHARED_TEXT_SHARE = 0.1;

  /** Keeps a row group's bytes well within one array. */
  private static final long MAX_ROW_GROUP_WEIGHT = 1 << 30;

  long spoolBytes() {
    return (long) (threadBytes() * SPOOL_SHARE);
  }

  long sharedTextBytes() {
    return (long) (threadBytes() * SHARED_TEXT_SHARE);
  }

  /** For one column of one batch, of which several copies exist at once. */
  long batchBytes() {
    return Math.min(threadBytes() / 32, MAX_ROW_GROUP_WEIGHT / 8);
  }

  /**
   * A row group that weighs more, uncompressed, is written as several. Its largest column is copied
   * twice.
   */
  public long rowGroupWeight() {
    return Math.min(threadBytes() / 5, MAX_ROW_GROUP_WEIGHT);
  }

  /** The routed rows that all threads hold before they spill. */
  public long unspilledBytes() {
    return spoolBytes() * threads;
  }

  private long threadBytes() {
    return memoryBytes / threads;
  }
}
