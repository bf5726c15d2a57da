package dev.inlay.table;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished output file.
 *
 * @param rowGroupOffsets where each row group starts
 * @param columns one for each leaf of {@code schema}, in its order
 */
public record WrittenFile(
    Transaction.NewFile file,
    long bytes,
    long rows,
    ParquetSchema schema,
    List<Long> rowGroupOffsets,
    List<ColumnSummary> columns) {
  /**
   * Exact statistics of one leaf over the file.
   *
   * @param values entries, nulls included
   * @param min plain-encoded, without a length prefix, nulls and NaN left out; null if there is no
   *     such value or no order. A bound of over 1,024 bytes is cut to a shorter one that still
   *     holds.
   */
  public record ColumnSummary(
      long bytes,
      long values,
      long nulls,
      long nans,
      @Nullable ByteBuffer min,
      @Nullable ByteBuffer max) {}
}
