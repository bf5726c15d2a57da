package dev.inlay.table;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a query engine can know of a snapshot's files without opening them. Thread-safe. */
public interface TableStatistics {
  /** The columns that a query can name: those stored, then those that only paths hold. */
  List<Column> columns();

  /** The columns that partitions are derived from, outermost first. */
  List<Column> partitionColumns();

  /** What a file's partition says of a column: one value, or for {@code day(ts)} a range. */
  ColumnStatistics partition(DataFile file, Column column);

  /** False if a file's hash bucket rules the value out. */
  default boolean bucketMayHold(DataFile file, Column column, Value value) {
    return true;
  }

  /** The value that a file's partition fixes for a column, as SQL; empty if it fixes none. */
  Optional<String> partitionLiteral(DataFile file, Column column);

  /** The table's statistics of a file; unknown for a column whose bounds the scan left out. */
  ColumnStatistics file(DataFile file, Column column);

  /**
   * Whether {@link #file} comes from manifests, so that engines skip files without opening them.
   */
  default boolean hasManifests() {
    return false;
  }

  /** Whether planning keeps a null partition for {@code x < 5}, although none of its rows match. */
  default boolean sortsNullPartitionsFirst() {
    return false;
  }

  /** The longest IN list that is checked against manifests. */
  default int longestPrunedList() {
    return Integer.MAX_VALUE;
  }

  /** A value as SQL. Empty for text with a backslash, which engines read differently. */
  static Optional<String> literal(@Nullable String text, boolean quoted) {
    if (text == null || !quoted) {
      return Optional.of(text == null ? "NULL" : text);
    }
    return text.contains("\\")
        ? Optional.empty()
        : Optional.of("'" + text.replace("'", "''") + "'");
  }
}
