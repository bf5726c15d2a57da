package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.TextPool;

/** One column of one row group, in input order. Texts are ids in {@link #texts}. Reused. */
public final class ChunkValues {
  private final Batch batch = new Batch();
  private final TextPool texts = new TextPool();
  private long min;
  private long max;

  public void reset(int maxRepetition, int maxDefinition) {
    batch.reset(maxRepetition, maxDefinition);
    texts.clear();
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
  }

  public Batch batch() {
    return batch;
  }

  /** Holds only texts that the batch uses. */
  public TextPool texts() {
    return texts;
  }

  /**
   * Whoever adds numbers to the batch reports their signed range, which spares the encoder a pass.
   */
  public void widenRange(long low, long high) {
    min = Math.min(min, low);
    max = Math.max(max, high);
  }

  long min() {
    return min;
  }

  long max() {
    return max;
  }
}
