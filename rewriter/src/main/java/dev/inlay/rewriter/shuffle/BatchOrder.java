package dev.inlay.rewriter.shuffle;

import dev.inlay.zorder.Shape;
import java.util.Arrays;

/**
 * The rows of one batch, counting-sorted by leaf, and the stretch of them that each bucket gets.
 * Reused.
 */
public final class BatchOrder {
  private int batch;
  private int size;
  private int[] rows = {};
  private int[] buckets = {};
  private int[] starts = {0};
  private int bucketCount;

  /**
   * Sorts a batch. Rows outside the wanted buckets, and rows with the leaf {@code shape.leaves()},
   * go nowhere.
   *
   * @param counts scratch of at least {@code shape.leaves() + 2}
   */
  public void sort(
      int newBatch,
      int[] leaves,
      int rowCount,
      Shape shape,
      int fromBucket,
      int toBucket,
      int[] counts) {
    batch = newBatch;
    size = rowCount;
    if (rows.length < size) {
      rows = new int[size];
    }
    Arrays.fill(counts, 0, shape.leaves() + 2, 0);
    count(leaves, counts);
    for (int leaf = 1; leaf <= shape.leaves(); leaf++) {
      counts[leaf] += counts[leaf - 1];
    }
    if (buckets.length < Math.min(size, toBucket - fromBucket)) {
      buckets = new int[Math.min(size, toBucket - fromBucket)];
      starts = new int[buckets.length + 1];
    }
    int pages = shape.pagesPerRowGroup();
    bucketCount = 0;
    starts[0] = counts[fromBucket * pages];
    for (int bucket = fromBucket; bucket < toBucket; bucket++) {
      if (counts[(bucket + 1) * pages] > starts[bucketCount]) {
        buckets[bucketCount++] = bucket;
        starts[bucketCount] = counts[(bucket + 1) * pages];
      }
    }
    place(leaves, counts);
  }

  private void count(int[] leaves, int[] counts) {
    for (int row = 0; row < size; row++) {
      counts[leaves[row] + 1]++;
    }
  }

  private void place(int[] leaves, int[] next) {
    for (int row = 0; row < size; row++) {
      rows[next[leaves[row]]++] = row;
    }
  }

  public int batch() {
    return batch;
  }

  /** All rows of the batch, whether a bucket gets them or not. */
  public int size() {
    return size;
  }

  /** The rows that some bucket gets. */
  public int sent() {
    return starts[bucketCount] - starts[0];
  }

  int[] rows() {
    return rows;
  }

  /** Only buckets that get rows are counted and numbered here. */
  int bucketCount() {
    return bucketCount;
  }

  int bucket(int at) {
    return buckets[at];
  }

  int start(int at) {
    return starts[at];
  }
}
