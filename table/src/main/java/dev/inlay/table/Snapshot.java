package dev.inlay.table;

import java.util.List;
import java.util.function.Function;

/**
 * A table's live files at one moment.
 *
 * @param columns every leaf column that the files store
 * @param boundedColumns the orderable columns whose bounds were asked for, in the order of {@code
 *     columns}
 * @param partitionColumns columns whose value the partition alone fixes; they need not be in {@code
 *     columns}
 * @param files in a stable order: by arrival where the format knows it, else by path
 * @param refusals why the table cannot be rewritten in place, each with its remedy; empty if it can
 * @param notes what the user should know about the table, as whole sentences
 */
public record Snapshot(
    List<Column> columns,
    List<Column> boundedColumns,
    List<String> partitionColumns,
    List<DataFile> files,
    List<String> refusals,
    List<String> notes) {
  /** The same files, each written anew by the projector that is given for it. */
  public Snapshot projecting(Function<DataFile, Function<ParquetFooter, Projection>> projectors) {
    List<DataFile> projected =
        files.stream()
            .map(
                file ->
                    new DataFile(
                        file.path(),
                        file.partition(),
                        file.bytes(),
                        file.rows(),
                        file.bounds(),
                        file.deleted(),
                        projectors.apply(file)))
            .toList();
    return new Snapshot(columns, boundedColumns, partitionColumns, projected, refusals, notes);
  }

  /** The rows that are not deleted. */
  public long rows() {
    return files.stream().mapToLong(DataFile::liveRows).sum();
  }

  public long deletedRows() {
    return files.stream().mapToLong(file -> file.deleted().count()).sum();
  }

  public long bytes() {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }
}
