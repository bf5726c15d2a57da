package dev.inlay.table;

import java.util.List;

/**
 * A live Parquet file of a table.
 *
 * @param path its full location, unique in the table
 * @param partition equal for exactly those files that may share an output file; readable; empty if
 *     unpartitioned
 * @param bounds what the table's own statistics say, in the order of {@link
 *     Snapshot#boundedColumns}
 */
public record DataFile(String path, String partition, long bytes, long rows, List<Bounds> bounds) {
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
