package dev.inlay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.ParquetUtil;

/** Makes Iceberg tables of generated files, and lists their files, with Iceberg's own library. */
record IcebergTables(Configuration hadoop) {
  /** The tenth of the rows that {@link #deleteRows} deletes. */
  static final String DELETED = "hash(id) % 10 = 0";

  /** The source's files must already lie in {@code location/data}. */
  Table create(Source source, String location) {
    PartitionSpec spec =
        source.partitioned()
            ? PartitionSpec.builderFor(source.schema()).identity(Source.PARTITION).build()
            : PartitionSpec.unpartitioned();
    Map<String, String> properties =
        Map.of(TableProperties.PARQUET_COMPRESSION, source.recipe().codec());
    Table table = new HadoopTables(hadoop).create(source.schema(), spec, properties, location);
    AppendFiles append = table.newAppend();
    for (Path file : source.files()) {
      append.appendFile(
          DataFiles.builder(spec)
              .withPath(location + "/data/" + source.folder().relativize(file))
              .withPartitionPath(source.folder().relativize(file.getParent()).toString())
              .withFileSizeInBytes(file.toFile().length())
              .withMetrics(metrics(file))
              .build());
    }
    append.commit();
    return table;
  }

  static Metrics metrics(Path file) {
    return ParquetUtil.fileMetrics(
        org.apache.iceberg.Files.localInput(file.toFile()), MetricsConfig.getDefault());
  }

  /** Adds a file of position deletes for each data file of a local, unpartitioned table. */
  static void deleteRows(Table table, List<Path> files) throws IOException, SQLException {
    RowDelta delta = table.newRowDelta();
    try (Duck duck = new Duck()) {
      for (Path file : files) {
        Path deletes = file.resolveSibling("deletes-" + file.getFileName());
        duck.run(
            """
            COPY (SELECT filename AS file_path, file_row_number AS pos FROM read_parquet(%s) WHERE %s)
            TO %s (FIELD_IDS {file_path: %d, pos: %d})
            """
                .formatted(
                    Duck.quote(file),
                    DELETED,
                    Duck.quote(deletes),
                    MetadataColumns.DELETE_FILE_PATH.fieldId(),
                    MetadataColumns.DELETE_FILE_POS.fieldId()));
        delta.addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofPositionDeletes()
                .withPath(deletes.toString())
                .withReferencedDataFile(file.toString())
                .withFileSizeInBytes(Files.size(deletes))
                .withRecordCount(
                    Long.parseLong(duck.row("SELECT count(*) FROM " + Duck.quote(deletes))))
                .build());
      }
    }
    delta.commit();
  }

  List<String> dataFiles(String location) throws IOException {
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        new HadoopTables(hadoop).load(location).newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }
}
