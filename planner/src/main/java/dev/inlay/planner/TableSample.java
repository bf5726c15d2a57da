package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.planner.FileFacts.RowGroupFacts;
import dev.inlay.zorder.KeyRows;
import dev.inlay.zorder.KeySample;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;

/** Stands for the keys of any of a table's files, at a small and bounded cost in reading. */
interface TableSample {
  /** A table this large has under 1% of its bytes read. */
  long LARGE_TABLE_BYTES = 250_000_000;

  double LARGE_TABLE_SHARE = 0.007;
  long SMALL_TABLE_READ_BYTES = 16_000_000;
  long MAX_READ_BYTES = 64_000_000;

  /**
   * Rows that each stand for the same share of the files: about {@code wanted} of them, if it has
   * any say.
   */
  KeySample of(List<FileFacts> files, int wanted);

  /**
   * Reads the key columns whole if they are small, with about {@code picks} rows in all, and else a
   * few row groups of them.
   */
  static TableSample read(List<FileFacts> files, Samples samples, int picks) {
    List<RowGroupFacts> all = FileFacts.rowGroups(files);
    long tableBytes = files.stream().mapToLong(file -> file.file().bytes()).sum();
    long budget =
        tableBytes < LARGE_TABLE_BYTES
            ? SMALL_TABLE_READ_BYTES
            : Math.min(MAX_READ_BYTES, (long) (tableBytes * LARGE_TABLE_SHARE));
    if (all.stream().mapToLong(RowGroupFacts::keyBytes).sum() > budget) {
      return new InferredSample(all, samples, budget);
    }
    Iterator<KeyRows> read = samples.readAll(all, picks).iterator();
    IdentityHashMap<RowGroupFacts, KeyRows> byRowGroup = new IdentityHashMap<>();
    all.forEach(rowGroup -> byRowGroup.put(rowGroup, read.next()));
    return (some, wanted) -> {
      List<RowGroupFacts> rowGroups = FileFacts.rowGroups(some);
      return samples.join(
          rowGroups,
          rowGroups.stream().map(rowGroup -> requireNonNull(byRowGroup.get(rowGroup))).toList());
    };
  }
}
