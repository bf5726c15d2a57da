package dev.inlay.table.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** A table as Iceberg's own Hadoop implementation writes and reads it. */
final class Fixture {
  static final Schema LOG =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "url", Types.StringType.get()),
          optional(3, "region", Types.StringType.get()));
  static final PartitionSpec BY_REGION = PartitionSpec.builderFor(LOG).identity("region").build();
  static final String SITE = "https://www.example.com/p/";
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());

  final Path root;
  final Table table;
  private long nextId;

  Fixture(Path root, Schema schema, PartitionSpec spec, String... properties) {
    this(root, root.toString(), schema, spec, properties);
  }

  Fixture(Path root, String location, Schema schema, PartitionSpec spec, String... properties) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < properties.length; i += 2) {
      map.put(properties[i], properties[i + 1]);
    }
    this.root = root;
    this.table = TABLES.create(schema, spec, map, location);
  }

  Fixture(Path existing) {
    this.root = existing;
    this.table = TABLES.load(existing.toString());
  }

  /** Four unpartitioned files that each span all URLs. */
  static Fixture log(Path root, String... properties) {
    Fixture fixture = new Fixture(root, LOG, PartitionSpec.unpartitioned(), properties);
    for (int i = 0; i < 4; i++) {
      fixture.appendLog("eu");
    }
    return fixture;
  }

  /** Two files in each region. */
  static Fixture regions(Path root, String... regions) {
    Fixture fixture = new Fixture(root, LOG, BY_REGION);
    for (String region : regions) {
      fixture.appendLog(region);
      fixture.appendLog(region);
    }
    return fixture;
  }

  IcebergTable open() {
    return IcebergTable.open(root, 2);
  }

  Record row(Object... values) {
    Record row = GenericRecord.create(table.schema());
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  DataFile appendLog(String region) {
    return append(
        IntStream.range(10, 30)
            .mapToObj(page -> row(nextId++, SITE + page, region))
            .toArray(Record[]::new));
  }

  DataFile append(Record... rows) {
    DataFile file = write(rows);
    table.newFastAppend().appendFile(file).commit();
    return file;
  }

  DataFile write(Record... rows) {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows[0]));
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(key))
              .forTable(table)
              .withPartition(table.spec().isPartitioned() ? key : null)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(List.of(rows));
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private org.apache.iceberg.io.OutputFile newFile(StructLike partition) {
    String name = UUID.randomUUID() + ".parquet";
    LocationProvider locations = table.locationProvider();
    return table
        .io()
        .newOutputFile(
            table.spec().isPartitioned()
                ? locations.newDataLocation(table.spec(), partition, name)
                : locations.newDataLocation(name));
  }

  /** Only the manifest entry of a delete file matters to a commit. */
  DeleteFile deleteIn(DataFile file) {
    FileMetadata.Builder builder = FileMetadata.deleteFileBuilder(table.spec());
    DeleteFile delete =
        builder
            .ofPositionDeletes()
            .withReferencedDataFile(file.location())
            .withPartition(file.partition())
            .withPath(root + "/data/" + UUID.randomUUID() + "-deletes.parquet")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    table.newRowDelta().addDeletes(delete).commit();
    return delete;
  }

  List<DataFile> files() {
    return files(Expressions.alwaysTrue());
  }

  List<DataFile> files(Expression filter) {
    table.refresh();
    return tasks(table.newScan().includeColumnStats().filter(filter)).stream()
        .map(FileScanTask::file)
        .toList();
  }

  static List<FileScanTask> tasks(TableScan scan) {
    return drain(scan.planFiles());
  }

  List<String> rows() {
    table.refresh();
    return rows(table.newScan());
  }

  List<String> rows(TableScan scan) {
    return tasks(scan).stream()
        .flatMap(task -> read(task.file().location(), scan.schema()).stream())
        .map(Record::toString)
        .sorted()
        .toList();
  }

  static List<Record> read(String location, Schema schema) {
    return drain(
        Parquet.read(org.apache.iceberg.Files.localInput(location.replaceFirst("^file:", "")))
            .project(schema)
            .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
            .<Record>build());
  }

  private static <T> List<T> drain(CloseableIterable<T> items) {
    try (items) {
      List<T> list = new ArrayList<>();
      items.forEach(list::add);
      return list;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  org.apache.iceberg.Snapshot head() {
    table.refresh();
    return table.currentSnapshot();
  }

  /** Every file below the root but Inlay's lock. */
  Set<String> tree() {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .map(Path::toString)
          .filter(path -> !path.endsWith(".inlay-run"))
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Files that nothing in the table's metadata accounts for. */
  Set<String> orphans() {
    table.refresh();
    Set<String> orphans = tree();
    orphans.removeIf(
        path -> path.matches(".*(\\.crc|/version-hint.text|/v\\d+(\\.gz)?\\.metadata\\.json)"));
    for (var snapshot : table.snapshots()) {
      orphans.remove(snapshot.manifestListLocation());
      snapshot.allManifests(table.io()).forEach(manifest -> orphans.remove(manifest.path()));
      tasks(table.newScan().useSnapshot(snapshot.snapshotId()))
          .forEach(task -> orphans.remove(task.file().location()));
    }
    return orphans;
  }
}
