package dev.inlay.stats;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How well a table is laid out, from its statistics alone. Takes O(n log n) time a column for n
 * files.
 *
 * @param columns in the order of {@link Snapshot#boundedColumns}
 */
public record TableScan(
    int files,
    long rows,
    long bytes,
    int partitions,
    FileSizes sizes,
    List<ColumnOverlap> columns) {
  public static TableScan of(Snapshot snapshot, long targetFileBytes) {
    List<DataFile> files = snapshot.files();
    List<Column> columns = snapshot.boundedColumns();
    Map<String, Long> filesByPartition =
        files.stream().collect(Collectors.groupingBy(DataFile::partition, Collectors.counting()));
    return new TableScan(
        files.size(),
        snapshot.rows(),
        snapshot.bytes(),
        filesByPartition.size(),
        FileSizes.of(files, filesByPartition, targetFileBytes),
        IntStream.range(0, columns.size())
            .parallel()
            .mapToObj(index -> ColumnOverlap.of(columns.get(index), index, files))
            .toList());
  }
}
