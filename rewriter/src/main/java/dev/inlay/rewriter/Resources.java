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
  private static final int COPIES_OF_A_ROW = 10;

  /** Keeps a row group's bytes well within one array. */
  private static final long MAX_ROW_GROUP_WEIGHT = 1 << 30;

  /** Spilled rows take about this much more than they do in Parquet. */
  private static final double SPILL_GROWTH = 1.2;

  /**
   * The temporary disk that a group of this size fills in one wave, if it does not fit in memory.
   */
  public static long spillBytes(long inputBytes) {
    return (long) (inputBytes * SPILL_GROWTH);
  }

  /**
   * How often a group of this size is first expected to be read, so that what is kept of each
   * reading fits.
   */
  public int waves(long inputBytes) {
    return (int)
        Math.min(
            Integer.MAX_VALUE,
            1 + spillBytes(inputBytes) / Math.max(temp.limitBytes(), unspilledBytes()));
  }

  /**
   * How many threads can each hold a row of this size in all the buffers that it passes through.
   */
  int threadsFor(long rowBytes) {
    return (int)
        Math.max(1, Math.min(threads, memoryBytes / (spoolBytes() + COPIES_OF_A_ROW * rowBytes)));
  }

  long spoolBytes() {
    return (long) (threadBytes() * SPOOL_SHARE);
  }

  long sharedTextBytes() {
    return (long) (threadBytes() * SHARED_TEXT_SHARE);
  }

  /** Several pages are open at once: one for each key, or in a huge row group, for each column. */
  long wholePageBytes() {
    return threadBytes() / 128;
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
