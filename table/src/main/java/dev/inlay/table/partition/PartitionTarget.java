package dev.inlay.table.partition;

import dev.inlay.table.DataFile;
import dev.inlay.table.ParquetSchema;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is to be partitioned anew: a table in place, or a new one. */
public interface PartitionTarget {
  /** The longest name of a folder that file systems take. */
  int MAX_NAME_BYTES = 255;

  /** Why it cannot take a field, as a clause, or null if it can. */
  @Nullable String objection(PartitionField field);

  /** Whether new partitions lie inside the present ones, rather than replace them. */
  boolean nests();

  /** Tells which files lie in a partitioning already. */
  Predicate<DataFile> holds(List<PartitionField> fields);

  /** Throws REFUSED if a file's rows, written in a schema, would lose a value by moving. */
  default void checkMovable(DataFile file, ParquetSchema written) {}

  /** Throws REFUSED if readers would get other values from these partitions than the rows have. */
  void check(List<NewPartition> partitions);
}
