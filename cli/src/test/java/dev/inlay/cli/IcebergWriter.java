package dev.inlay.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionUtil;

/** Another engine: writes and reads a table with Iceberg's own library alone. */
public final class IcebergWriter {
  static final Schema EVENTS =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "score", Types.IntegerType.get()),
          Types.NestedField.optional(3, "region", Types.StringType.get()));
  static final PartitionSpec BY_REGION =
      PartitionSpec.builderFor(EVENTS).identity("region").build();
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());

  public final Table table;
  private final Path root;
  private long nextId;

  /** A live row and where it is stored. */
  public record Located(FileScanTask task, long position, Record row) {
    public long id() {
      return (Long) row.getField("id");
    }
  }

  IcebergWriter(Path root, int version, Schema schema, PartitionSpec spec) {
    this.root = root;
    table =
        TABLES.create(
            schema,
            spec,
            Map.of(
                "format-version",
                "" + version,
                "commit.retry.min-wait-ms",
                "1",
                "commit.retry.max-wait-ms",
                "10",
                "commit.retry.num-retries",
                "100"),
            root.toString());
  }

  /** Two files of 100 events in each region. */
  public static IcebergWriter events(Path root, int version, String... regions) {
    IcebergWriter writer =
        new IcebergWriter(
            root, version, EVENTS, regions.length > 1 ? BY_REGION : PartitionSpec.unpartitioned());
    for (String region : regions) {
      writer.appendEvents(region, 100);
      writer.appendEvents(region, 100);
    }
    return writer;
  }

  Object[] words(Object... more) {
    return Stream.concat(Stream.of("--table", root, "--json", "--threads", 2), Stream.of(more))
        .toArray();
  }

  JsonNode optimize(Object... more) {
    return Ran.run(
            words(
                Stream.concat(Stream.of("--verify", "--columns", "id"), Stream.of(more)).toArray()))
        .exits(0)
        .json();
  }

  public Record row(Object... values) {
    Record row = GenericRecord.create(table.schema());
    IntStream.range(0, values.length).forEach(at -> row.set(at, values[at]));
    return row;
  }

  List<Record> newEvents(String region, int count) {
    List<Record> rows = new ArrayList<>();
    for (int i = 0; i < count; i++, nextId++) {
      rows.add(row(nextId, nextId % 7 == 0 ? null : (int) (nextId * 37 % 101), region));
    }
    Collections.shuffle(rows, new Random(nextId));
    return rows;
  }

  public void appendEvents(String region, int count) {
    append(newEvents(region, count));
  }

  void append(List<Record> rows) {
    table.newFastAppend().appendFile(write(rows)).commit();
  }

  DataFile write(List<Record> rows) {
    try {
      var writer =
          Parquet.writeData(newFile())
              .forTable(table)
              .withPartition(partition(rows.get(0)))
              .set("write.parquet.row-group-size-bytes", rows.size() > 1000 ? "20000" : "100")
              .set("write.parquet.row-group-check-min-record-count", "30")
              .createWriterFunc(GenericParquetWriter::create)
              .<Record>build();
      try (writer) {
        writer.write(rows);
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private PartitionKey partition(Record row) {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    return table.spec().isPartitioned() ? key : null;
  }

  private OutputFile newFile() {
    return org.apache.iceberg.Files.localOutput(
        root.resolve("data/" + UUID.randomUUID() + ".parquet").toFile());
  }

  /** The rows must lie in one partition. */
  DeleteFile equalityDeletes(List<Record> rows, String... columns) {
    Schema keys = table.schema().select(columns);
    try {
      var writer =
          Parquet.writeDeletes(newFile())
              .forTable(table)
              .rowSchema(keys)
              .withPartition(partition(rows.get(0)))
              .equalityFieldIds(
                  Stream.of(columns).map(name -> keys.findField(name).fieldId()).toList())
              .createWriterFunc(GenericParquetWriter::create)
              .<Record>buildEqualityWriter();
      try (writer) {
        for (Record row : rows) {
          Record key = GenericRecord.create(keys);
          Stream.of(columns).forEach(name -> key.setField(name, row.getField(name)));
          writer.write(key);
        }
      }
      return writer.toDeleteFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void deleteByEquality(List<Record> rows, String... columns) {
    table.newRowDelta().addDeletes(equalityDeletes(rows, columns)).commit();
  }

  /**
   * Writes deletion vectors in format 3, and else one delete file for each partition. Returns the
   * deleted rows.
   */
  public List<Located> deleteByPosition(Predicate<Located> doomed) {
    table.refresh();
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    List<Located> rows = read("main", table.schema()).stream().filter(doomed).toList();
    if (rows.isEmpty()) {
      return rows;
    }
    try {
      if (TableUtil.formatVersion(table) >= 3) {
        addVectors(rows, delta);
      } else {
        for (var some :
            rows.stream()
                .collect(
                    Collectors.groupingBy(
                        row ->
                            row.task.spec().specId()
                                + row.task.spec().partitionToPath(row.task.partition())))
                .values()) {
          delta.addDeletes(positionDeletes(some));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    delta
        .validateDataFilesExist(rows.stream().map(row -> row.task.file().location()).toList())
        .validateDeletedFiles()
        .commit();
    return rows;
  }

  private DeleteFile positionDeletes(List<Located> rows) throws IOException {
    FileScanTask task = rows.get(0).task;
    var writer =
        Parquet.writeDeletes(newFile())
            .withSpec(task.spec())
            .withPartition(task.partition())
            .<Record>buildPositionWriter();
    try (writer) {
      rows.stream()
          .sorted(Comparator.comparing(row -> row.task.file().location()))
          .forEach(
              row ->
                  writer.write(
                      PositionDelete.<Record>create()
                          .set(row.task.file().location(), row.position)));
    }
    return writer.toDeleteFile();
  }

  private void addVectors(List<Located> rows, RowDelta delta) throws IOException {
    Map<String, List<DeleteFile>> earlier = new HashMap<>();
    rows.forEach(
        row ->
            earlier.put(
                row.task.file().location(),
                row.task.deletes().stream()
                    .filter(file -> file.equalityFieldIds() == null)
                    .toList()));
    var loader = new BaseDeleteLoader(file -> table.io().newInputFile(file.location()));
    var writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
            path ->
                earlier.get(path).isEmpty()
                    ? null
                    : loader.loadPositionDeletes(earlier.get(path), path));
    try (writer) {
      rows.forEach(
          row ->
              writer.delete(
                  row.task.file().location(), row.position, row.task.spec(), row.task.partition()));
    }
    writer.result().deleteFiles().forEach(delta::addDeletes);
    writer.result().rewrittenDeleteFiles().stream()
        .filter(ContentFileUtil::isFileScoped)
        .forEach(delta::removeDeletes);
  }

  /** Every live row as text, in order, with its lineage in format 3. */
  public List<String> rows() {
    return rows("main");
  }

  List<String> rows(String branch) {
    table.refresh();
    Schema schema =
        TableUtil.formatVersion(table) >= 3
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    return read(branch, schema).stream()
        .map(
            row ->
                schema.columns().stream()
                    .map(field -> text(row.row.getField(field.name())))
                    .collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  private static String text(Object value) {
    return value instanceof ByteBuffer bytes
        ? text(org.apache.iceberg.util.ByteBuffers.toByteArray(bytes))
        : value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  List<Long> ids() {
    table.refresh();
    return read("main", table.schema()).stream().map(Located::id).sorted().toList();
  }

  List<FileScanTask> tasks(String branch) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (var planned = table.newScan().useRef(branch).planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tasks;
  }

  private List<Located> read(String branch, Schema wanted) {
    return read(branch, wanted, true);
  }

  /** Readers take identity partition values from the manifest, which hides what the file stores. */
  List<Located> read(String branch, Schema wanted, boolean fromManifest) {
    List<Located> rows = new ArrayList<>();
    String mapping = table.properties().get("schema.name-mapping.default");
    for (FileScanTask task : tasks(branch)) {
      var filter =
          new GenericDeleteFilter(
              table.io(),
              task,
              table.schema(),
              TypeUtil.join(wanted, new Schema(MetadataColumns.ROW_POSITION)));
      Schema schema = filter.requiredSchema();
      Map<Integer, ?> constants =
          fromManifest
              ? PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant)
              : Map.of();
      try (var stored =
          Parquet.read(org.apache.iceberg.Files.localInput(task.file().location()))
              .project(schema)
              .withNameMapping(mapping == null ? null : NameMappingParser.fromJson(mapping))
              .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type, constants))
              .<Record>build()) {
        filter
            .filter(stored)
            .forEach(row -> rows.add(new Located(task, (Long) row.getField("_pos"), row)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return rows;
  }
}
