package dev.inlay.planner;

import dev.inlay.zorder.Shape;
import java.util.List;

/** Decides how many files, row groups and pages some rows get. */
record Sizing(long targetFileBytes, Limits limits) {
  /**
   * Small enough to prune inside a file, large enough to compress well and to be one efficient
   * read.
   */
  private static final long ROW_GROUP_BYTES = 16_000_000;

  private static final long ROW_GROUP_ROWS = 1 << 19;

  /** What parquet-java and Arrow put in a page. */
  private static final long PAGE_ROWS = 20_000;

  /** Pages grow beyond this many, so that the tree of a group of terabytes fits in memory. */
  private static final long MAX_LEAVES = 1 << 22;

  /** Cuts may leave a row group this much fuller than the mean. */
  private static final double HEADROOM = 1.5;

  private static final double SMALL_FILE = 0.75;
  private static final double TINY_FILE = 0.5;
  private static final double LARGE_FILE = 1.8;

  /** {@code bytes} is what the files' rows are expected to take once rewritten. */
  Shape shape(List<FileFacts> inputs, long bytes) {
    return shape(FileFacts.rows(inputs), FileFacts.weight(inputs), bytes);
  }

  Shape shape(long rows, long totalWeight, long bytes) {
    int files = (int) Math.max(1, Math.min(rows, fileCount(bytes)));
    double weight = (double) totalWeight / files;
    Long setBytes = limits.rowGroupBytes();
    double wanted =
        setBytes != null
            ? (double) bytes / files / setBytes
            : Math.max((double) bytes / ROW_GROUP_BYTES, (double) rows / ROW_GROUP_ROWS) / files;
    int rowGroups =
        (int)
            Math.max(
                1,
                Math.min(
                    rows / files,
                    Math.max(
                        Math.round(wanted),
                        (long) Math.ceil(weight * HEADROOM / limits.rowGroupWeight()))));
    long pages = Math.round((double) rows / files / rowGroups / PAGE_ROWS);
    return new Shape(
        files, rowGroups, (int) Math.max(1, Math.min(pages, MAX_LEAVES / files / rowGroups)));
  }

  /**
   * The count whose files are nearest the target by ratio: 1.4 targets make one file, 1.5 make two.
   */
  private long fileCount(long bytes) {
    double exact = (double) bytes / targetFileBytes;
    long fewer = (long) exact;
    return exact * exact > (double) fewer * (fewer + 1) ? fewer + 1 : fewer;
  }

  boolean isSmall(FileFacts file) {
    return file.file().bytes() < SMALL_FILE * targetFileBytes;
  }

  /**
   * The bar for files that this layout wrote: cells with equal rows compress unequally, and that is
   * no reason to rewrite them.
   */
  boolean isTiny(FileFacts file) {
    return file.file().bytes() < TINY_FILE * targetFileBytes;
  }

  boolean isLarge(FileFacts file) {
    return file.dataBytes() > LARGE_FILE * targetFileBytes && file.box().rows() > 1;
  }

  /**
   * Rounds up where {@link #shape} rounds to the nearest, so that files just written are never
   * merged again.
   */
  boolean mergesIntoFewer(List<FileFacts> files) {
    return files.size() > Math.ceil((double) FileFacts.dataBytes(files) / targetFileBytes);
  }
}
