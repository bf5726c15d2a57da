package dev.inlay.stats;

import dev.inlay.table.DataFile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The sizes of a table's files, in bytes; all zero if it has none.
 *
 * @param smallFiles those under {@link #SMALL} of the target that share their partition with
 *     another file
 * @param histogram files by size
 */
public record FileSizes(
    long target,
    long min,
    long median,
    long max,
    int smallFiles,
    long smallBytes,
    List<Bucket> histogram) {
  /** The share of the target size below which a file is small. */
  public static final double SMALL = 0.75;

  static FileSizes of(List<DataFile> files, Map<String, Long> filesByPartition, long target) {
    if (files.isEmpty()) {
      return new FileSizes(target, 0, 0, 0, 0, 0, List.of());
    }
    Bucket.Histogram histogram = new Bucket.Histogram();
    files.forEach(file -> histogram.add(file.bytes(), file.rows()));
    long[] sizes = files.stream().mapToLong(DataFile::bytes).sorted().toArray();
    long[] small =
        files.stream()
            .filter(
                file ->
                    file.bytes() < SMALL * target
                        && filesByPartition.getOrDefault(file.partition(), 0L) > 1)
            .mapToLong(DataFile::bytes)
            .toArray();
    return new FileSizes(
        target,
        sizes[0],
        sizes[sizes.length / 2],
        sizes[sizes.length - 1],
        small.length,
        Arrays.stream(small).sum(),
        histogram.buckets());
  }
}
