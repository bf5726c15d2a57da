package dev.inlay.table;

import dev.inlay.table.partition.NewPartition;
import java.util.List;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * One run's changes to a table. {@link #create} and {@link #discard} are thread-safe; the rest is
 * called by one thread at a time.
 */
public interface Transaction extends AutoCloseable {
  /** The files that this run plans on and that its commits are validated against. */
  Snapshot snapshot();

  /**
   * Names a new file that no reader of the table sees before its commit. The caller writes and
   * closes it.
   *
   * @param partition as in {@link DataFile#partition}
   * @param name a file name never used before
   */
  NewFile create(String partition, String name);

  /**
   * As {@link #create(String, String)}, for rows that move to a new partition of a {@link
   * PartitionTarget}. Its commit applies the partitioning.
   */
  default NewFile create(String partition, NewPartition target, String name) {
    throw new UnsupportedOperationException("this format has no partition target");
  }

  /** Deletes a file that will not be committed. */
  void discard(NewFile file);

  /**
   * Makes the outputs durable, checks that each exists at its size, and swaps each replacement in
   * atomically. May be called many times.
   *
   * @param keys the columns whose bounds must stay long enough to prune
   * @return the replacements that were dropped because another writer changed their inputs
   * @throws InlayException OUTCOME_UNKNOWN if the commit may have happened; nothing is deleted then
   */
  List<Lost> commit(List<Replacement> replacements, List<Column> keys);

  /**
   * Ends a run whose commits are all made: tidies the table's metadata, or publishes a new table.
   */
  void finish();

  /** Tidies the metadata of a table in which nothing is to be rewritten, if it needs that. */
  default void tidy() {}

  /** What {@link #finish} or {@link #tidy} did; null for a format without manifests. */
  default @Nullable Tidying tidying() {
    return null;
  }

  /**
   * Stores a line of text with the table, if it has a place for one. May follow {@link #finish}.
   */
  default void rememberLayout(String text) {}

  /** Deletes the new files that are known not to be committed, and lets other runs in. */
  @Override
  void close();

  /** Where to write; {@code input} reads it back once written. */
  record NewFile(String path, OutputFile output, InputFile input) {}

  /**
   * Some files, of one partition unless they move to new ones, and the files that hold exactly
   * their live rows.
   */
  record Replacement(String partition, List<DataFile> inputs, List<WrittenFile> outputs) {}

  /** A replacement that was not committed, with the reason for the user. */
  record Lost(Replacement replacement, String reason) {}
}
