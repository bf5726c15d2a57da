package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.NewTable;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.NewFile;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Writes a plain folder's rows to a new Iceberg table that is named by path. Its metadata is
 * drafted in a temporary folder and joins the data files before they are published.
 */
public final class NewIcebergTable implements Transaction {
  private final FolderImport folder;
  private final NewTable target;
  private final Snapshot snapshot;
  private TableMetadata empty;
  private final Map<NewFile, NewPartition> moved = new ConcurrentHashMap<>();
  private final Map<NewFile, String> locations = new ConcurrentHashMap<>();
  private final List<org.apache.iceberg.DataFile> written = new ArrayList<>();

  private NewIcebergTable(FolderImport folder, NewTable target) {
    this.folder = folder;
    this.target = target;
    this.snapshot = target.snapshot().projecting(file -> footer -> folder.project(file, footer));
    this.empty =
        TableMetadata.newTableMetadata(folder.schema, folder.spec, target.location(), Map.of());
  }

  /** Refuses a source that no Iceberg table can hold exactly. */
  public static void check(Table source, Snapshot snapshot) {
    FolderImport unused = new FolderImport(source, snapshot);
  }

  public static Transaction begin(Table source, Snapshot snapshot, Supplier<NewTable> target) {
    return new NewIcebergTable(new FolderImport(source, snapshot), target.get());
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public NewFile create(String partition, String name) {
    return createIn(directory(partition), name);
  }

  @Override
  public NewFile create(String partition, NewPartition into, String name) {
    NewFile file = createIn(into.directoryIn(directory(partition)), name);
    moved.put(file, into);
    return file;
  }

  private static String directory(String partition) {
    return partition.isEmpty() ? "data" : "data/" + partition;
  }

  private NewFile createIn(String directory, String name) {
    NewFile file = target.createIn(directory, name);
    locations.put(file, target.location() + "/" + directory + "/" + name);
    return file;
  }

  @Override
  public void discard(NewFile file) {
    target.discard(file);
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    moved.values().stream()
        .findAny()
        .ifPresent(
            any ->
                empty =
                    TableMetadata.newTableMetadata(
                        folder.schema, folder.specWith(any.fields()), target.location(), Map.of()));
    FileMetrics metrics = new FileMetrics(empty);
    List<Column> identified =
        keys.stream()
            .map(key -> requireNonNull(metrics.columns().find(folder.fieldId(key.path()))))
            .toList();
    for (Replacement replacement : replacements) {
      for (WrittenFile output : replacement.outputs()) {
        written.add(
            DataFiles.builder(empty.spec())
                .withPartition(tuple(replacement.partition(), moved.get(output.file())))
                .withPath(requireNonNull(locations.get(output.file())))
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(output.bytes())
                .withMetrics(metrics.of(output, identified))
                .withSplitOffsets(output.rowGroupOffsets())
                .build());
      }
    }
    return target.commit(replacements, keys);
  }

  private PartitionData tuple(String partition, @Nullable NewPartition into) {
    PartitionData tuple = new PartitionData(empty.spec().partitionType());
    int inherited = folder.spec.fields().size();
    for (int at = 0; at < tuple.size(); at++) {
      tuple.set(
          at,
          at < inherited
              ? folder.partitionValue(partition, folder.spec.fields().get(at).name())
              : requireNonNull(into).values().get(at - inherited));
    }
    return tuple;
  }

  @Override
  public void finish() {
    try {
      Path draft = Files.createTempDirectory("inlay-metadata");
      try {
        for (Path file : draftMetadata(draft)) {
          target.attach(MetadataFolder.NAME + "/" + file.getFileName(), file);
        }
      } finally {
        org.apache.commons.io.FileUtils.deleteQuietly(draft.toFile());
      }
    } catch (IOException | UncheckedIOException e) {
      throw Failures.explain("write the metadata of " + target.location(), e);
    }
    target.finish();
  }

  /** Returns the files, each after those that it refers to. */
  private List<Path> draftMetadata(Path draft) throws IOException {
    Path metadata = Files.createDirectory(draft.resolve(MetadataFolder.NAME));
    PathOperations operations = new PathOperations(new MetadataFolder(metadata), null);
    operations.relocate(target.location(), draft);
    AppendFiles append =
        new BaseTable(new Drafting(operations), target.location(), report -> {}).newFastAppend();
    written.sort(
        Comparator.comparing(
            org.apache.iceberg.DataFile::partition,
            org.apache.iceberg.types.Comparators.forType(empty.spec().partitionType())));
    written.forEach(append::appendFile);
    append.commit();
    try (Stream<Path> files = Files.list(metadata)) {
      return files
          .sorted(
              Comparator.comparing((Path file) -> !file.toString().endsWith(".avro"))
                  .thenComparing(Comparator.naturalOrder()))
          .toList();
    }
  }

  /** Shows the empty table, and stores its first commit as version 1. */
  private final class Drafting extends org.apache.iceberg.StaticTableOperations {
    private final PathOperations operations;
    private TableMetadata latest = empty;

    Drafting(PathOperations operations) {
      super(
          empty,
          operations.io(),
          org.apache.iceberg.LocationProviders.locationsFor(empty.location(), Map.of()));
      this.operations = operations;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
      operations.commit(null, metadata);
      latest = metadata;
    }

    @Override
    public TableMetadata current() {
      return latest;
    }

    @Override
    public TableMetadata refresh() {
      return latest;
    }

    @Override
    public String metadataFileLocation(String name) {
      return empty.location() + "/" + MetadataFolder.NAME + "/" + name;
    }
  }

  @Override
  public void close() {
    target.close();
  }
}
