package dev.inlay.table;

import java.util.List;
import java.util.function.Function;

/**
 * A live Parquet file of a table.
 *
 * @param path its full location, unique in the table
 * @param partition equal for exactly those files that may share an output file; readable; empty if
 *     unpartitioned
 * @param rows as stored, the deleted ones included
 * @param bounds what the table's own statistics say, in the order of {@link
 *     Snapshot#boundedColumns}
 * @param projector says, given the footer, how its rows are written anew
 */
public record DataFile(
    String path,
    String partition,
    long bytes,
    long rows,
    List<Bounds> bounds,
    DeletedRows deleted,
    Function<ParquetFooter, Projection> projector) {
  /** A file that means just what it stores. */
  public DataFile(String path, String partition, long bytes, long rows, List<Bounds> bounds) {
    this(path, partition, bytes, rows, bounds, DeletedRows.NONE, Projection::identity);
  }

  public long liveRows() {
    return rows - deleted.count();
  }

  public Projection projection(ParquetFooter footer) {
    return projector.apply(footer);
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
