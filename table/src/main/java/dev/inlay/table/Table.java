package dev.inlay.table;

import dev.inlay.table.partition.PartitionTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table in any format. Implementations are thread-safe, and only {@link #begin} and {@link #undo}
 * lead to a write.
 */
public interface Table extends FileSource, AutoCloseable {
  /** For people, such as "Iceberg v2" or "Parquet folder". */
  String format();

  String location();

  /**
   * Lists the live files from metadata alone, with bounds for the orderable columns that the filter
   * accepts.
   */
  Snapshot scan(Predicate<Column> withBounds);

  /** Scans, and reads which rows are deleted, as a plan and a rewrite need. */
  default Snapshot scanRows(Predicate<Column> withBounds) {
    return scan(withBounds);
  }

  /** Makes all later calls act on a branch, or throws REFUSED if there is no such branch. */
  default void useBranch(String name) {
    throw InlayException.refused(
        "Only Iceberg tables have branches, and " + location() + " is none. Leave out --branch.");
  }

  /** What filters can be checked against, for the snapshot of the latest scan. */
  default TableStatistics statistics(Snapshot snapshot) {
    return new PathStatistics(snapshot);
  }

  WriteSettings writeSettings();

  /**
   * The file-level bounds that this table would keep for a key whose values have the given exact
   * bounds.
   */
  Bounds recordedBounds(Column key, Bounds exact, boolean hasNaN);

  /** Sentences on settings of this table that weaken pruning on the given keys. */
  List<String> keyNotes(List<Column> keys);

  /**
   * Starts a run: keeps other runs out, recovers from a dead one, and scans as {@link #scanRows}
   * does.
   *
   * @param retain how long replaced files stay available to {@link #undo}, where the format leaves
   *     that to Inlay
   * @throws InlayException REFUSED if the scan has refusals; CONFLICT if another run is at work
   */
  Transaction begin(Predicate<Column> withBounds, Duration retain);

  /** What {@link Transaction#rememberLayout} last stored, or null. */
  default @Nullable String rememberedLayout() {
    return null;
  }

  /** The columns by which the table declares its rows to be sorted, if any. */
  default List<String> sortColumns() {
    return List.of();
  }

  /** Tells which files of the latest scan joined the table after a moment. */
  default Predicate<DataFile> arrivedAfter(Instant moment) {
    throw InlayException.refused(
        "This table does not say when its files arrived. Leave out --min-age.");
  }

  /** Where a partition's files go in a new folder, relative to its root. */
  default String outputDirectory(String partition) {
    return "";
  }

  /** The latest scan's snapshot, with its files projected as a new table's readers need them. */
  default Snapshot forCopy(Snapshot snapshot) {
    return snapshot;
  }

  /** Those of a snapshot's refusals that also rule out writing its rows to a new table. */
  default List<String> outputRefusals(Snapshot snapshot) {
    return snapshot.refusals();
  }

  /**
   * Whether Inlay deletes replaced files after {@code retain}. If not, they stay until the format's
   * own history lets them go.
   */
  default boolean expiresReplacedFiles() {
    return false;
  }

  /** What partitioning this table anew in place takes, or throws REFUSED if its format cannot. */
  default PartitionTarget partitionTarget() {
    throw InlayException.refused(
        "Only an Iceberg table can change its partitioning in place. Add --output PATH to write a partitioned copy.");
  }

  /** Takes the last run back, or throws REFUSED with the reason why it cannot. */
  Undone undo();

  /** The result of {@link #undo}. */
  record Undone(String runId, int filesRemoved, int filesRestored) {}

  @Override
  void close();
}
