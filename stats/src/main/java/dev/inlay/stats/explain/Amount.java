package dev.inlay.stats.explain;

/** How much is left to read. Bytes are compressed. */
public record Amount(
    long partitions, long files, long rowGroups, long pages, long rows, long bytes) {
  static final Amount NONE = new Amount(0, 0, 0, 0, 0, 0);

  /** A part of one row group. */
  static Amount ofGroup(long pages, long rows, long bytes) {
    return new Amount(0, 0, 1, pages, rows, bytes);
  }

  Amount plus(Amount other) {
    return new Amount(
        partitions + other.partitions,
        files + other.files,
        rowGroups + other.rowGroups,
        pages + other.pages,
        rows + other.rows,
        bytes + other.bytes);
  }
}
