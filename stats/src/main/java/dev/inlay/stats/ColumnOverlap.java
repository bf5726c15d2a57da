package dev.inlay.stats;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.KeyOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * How the files' ranges of one column overlap, across all partitions. Depth, overlaps and the
 * histogram cover the files that have a range, and are zero or empty if none has.
 *
 * @param depth the mean number of files whose range holds the value of a random row; an estimate
 * @param overlaps the mean number of other files that a file's range meets; exact
 * @param depthHistogram files by the mean depth of their own rows
 * @param constantFiles files that hold a single value
 * @param unknownFiles files without usable bounds, which every filter reads
 * @param allNullFiles files without a value, which every point filter skips
 * @param pointSkipRatio the share of all rows that a filter for the value of a random row skips; an
 *     estimate
 */
public record ColumnOverlap(
    Column column,
    double depth,
    double overlaps,
    List<Bucket> depthHistogram,
    int constantFiles,
    int unknownFiles,
    int allNullFiles,
    double pointSkipRatio) {
  /** Probes for a column, shared among its files; each file gets at least one. */
  private static final int PROBES = 8192;

  /** Steps through the unit interval without falling into step with any pattern of the files. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  static ColumnOverlap of(Column column, int index, List<DataFile> files) {
    List<Ranges.Entry> entries = new ArrayList<>();
    int constant = 0;
    int unknown = 0;
    long unknownRows = 0;
    long allRows = 0;
    for (DataFile file : files) {
      Bounds bounds = file.bounds().get(index);
      allRows += file.rows();
      if (bounds instanceof Bounds.Range range) {
        entries.add(new Ranges.Entry(range, file.rows()));
        constant += range.min().equals(range.max()) ? 1 : 0;
      } else if (bounds == Bounds.Rangeless.UNKNOWN) {
        unknown++;
        unknownRows += file.rows();
      }
    }
    Means means = probe(entries, column.type().order());
    return new ColumnOverlap(
        column,
        means.depth,
        means.overlaps,
        means.histogram,
        constant,
        unknown,
        files.size() - entries.size() - unknown,
        allRows == 0 ? 0 : Math.max(0, 1 - (means.rowsRead + unknownRows) / allRows));
  }

  private record Means(double depth, double overlaps, double rowsRead, List<Bucket> histogram) {}

  /** Takes each file's rows to be spread evenly over its {@link Ranges#core}. */
  private static Means probe(List<Ranges.Entry> entries, KeyOrder order) {
    Ranges ranges = new Ranges(entries);
    Bucket.Histogram histogram = new Bucket.Histogram();
    int files = Math.max(1, entries.size());
    int probes = Math.max(1, PROBES / files);
    double totalRows = Math.max(1, entries.stream().mapToLong(Ranges.Entry::rows).sum());
    double depth = 0;
    double rowsRead = 0;
    long overlaps = 0;
    for (int file = 0; file < entries.size(); file++) {
      Bounds.Range core = ranges.core(file);
      double offset = (0.5 + file * GOLDEN_RATIO) % 1;
      double holders = 0;
      double holderRows = 0;
      for (int probe = 0; probe < probes; probe++) {
        Ranges.Holders found =
            ranges.holders(Interpolation.at(core, (probe + offset) / probes, order), file);
        holders += found.files();
        holderRows += (double) found.rows();
      }
      long rows = entries.get(file).rows();
      depth += holders / probes * rows;
      rowsRead += holderRows / probes * rows;
      overlaps += ranges.overlaps(file);
      histogram.add(Math.round(holders / probes), rows);
    }
    return new Means(
        depth / totalRows, (double) overlaps / files, rowsRead / totalRows, histogram.buckets());
  }
}
