package dev.inlay.stats;

import java.util.List;
import java.util.stream.IntStream;

/** One bar of a histogram: the files whose figure lies between the two limits, inclusive. */
public record Bucket(long from, long to, int files, long rows) {
  /** Collects files into the buckets 1, 2, 3-4, 5-8 and so on. */
  static final class Histogram {
    private final int[] files = new int[Long.SIZE];
    private final long[] rows = new long[Long.SIZE];

    void add(long figure, long fileRows) {
      int bucket = Long.SIZE - Long.numberOfLeadingZeros(Math.max(figure, 1) - 1);
      files[bucket]++;
      rows[bucket] += fileRows;
    }

    /** From the first bucket in use to the last, with the empty ones between. */
    List<Bucket> buckets() {
      var used =
          IntStream.range(0, files.length).filter(bucket -> files[bucket] > 0).summaryStatistics();
      return IntStream.rangeClosed(used.getMin(), used.getMax())
          .mapToObj(
              bucket ->
                  new Bucket((1L << bucket >>> 1) + 1, 1L << bucket, files[bucket], rows[bucket]))
          .toList();
    }
  }
}
