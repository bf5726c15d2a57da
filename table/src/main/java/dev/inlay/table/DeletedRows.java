package dev.inlay.table;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one file that the table's log has deleted, by their positions in the file. */
public final class DeletedRows {
  public static final DeletedRows NONE = new DeletedRows(0, null);
  private static final int BATCH = 1024;

  private final long count;
  private final @Nullable RoaringBitmap positions;

  private DeletedRows(long count, @Nullable RoaringBitmap positions) {
    this.count = count;
    this.positions = positions;
  }

  /** The bitmap must not change afterwards. */
  public static DeletedRows at(RoaringBitmap positions) {
    return positions.isEmpty() ? NONE : new DeletedRows(positions.getLongCardinality(), positions);
  }

  /** What metadata alone says. Only {@link #count()} can be asked of it. */
  public static DeletedRows estimated(long count) {
    return count == 0 ? NONE : new DeletedRows(count, null);
  }

  public long count() {
    return count;
  }

  /** The deleted rows from position {@code from} up to {@code to}. */
  public long count(long from, long to) {
    return count == 0 ? 0 : positions().rangeCardinality(from, to);
  }

  public boolean contains(long position) {
    return count > 0 && positions().contains((int) position);
  }

  /** Sets {@code target[at + i]} for each deleted position {@code from + i} below {@code to}. */
  public void mark(long from, long to, int[] target, int at, int value) {
    if (count == 0) {
      return;
    }
    int[] batch = new int[BATCH];
    BatchIterator rest = positions().getBatchIterator();
    rest.advanceIfNeeded((int) from);
    while (rest.hasNext()) {
      int size = rest.nextBatch(batch);
      for (int i = 0; i < size; i++) {
        if (batch[i] >= to) {
          return;
        }
        target[at + (int) (batch[i] - from)] = value;
      }
    }
  }

  private RoaringBitmap positions() {
    return requireNonNull(positions, "the delete files were not read");
  }
}
