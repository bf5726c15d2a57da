package dev.inlay.table.iceberg;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Transaction;
import dev.inlay.table.WriteSettings;
import dev.inlay.table.partition.PartitionTarget;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.ParquetFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table. Each scan reads its newest version; settings are those of the last one read.
 */
public final class IcebergTable implements Table {
  static final String LAYOUT_PROPERTY = "inlay.layout";

  private final Home home;
  private final int threads;
  private final FooterReader footers = new FooterReader();
  private volatile Settings settings;
  private volatile Branch branch = Branch.MAIN;

  /** What the planner asks for again and again. */
  private record Settings(TableMetadata metadata, FileMetrics metrics, Projector projector) {
    Settings(TableMetadata metadata) {
      this(metadata, new FileMetrics(metadata), new Projector(metadata));
    }
  }

  IcebergTable(Home home, int threads) {
    this.home = home;
    this.threads = threads;
    this.settings = new Settings(home.operations().current());
  }

  /**
   * Opens a local table by its root folder or by one of its metadata files. Writes nothing.
   *
   * @throws InlayException if there is no readable table
   */
  public static IcebergTable open(Path tableRootOrMetadataJson, int threads) {
    return new IcebergTable(LocalHome.open(tableRootOrMetadataJson, threads), threads);
  }

  @Override
  public String format() {
    return "Iceberg v" + settings.metadata.formatVersion();
  }

  @Override
  public String location() {
    return home.location();
  }

  @Override
  public Snapshot scan(Predicate<Column> withBounds) {
    return scanManifests(withBounds).snapshot();
  }

  @Override
  public Snapshot scanRows(Predicate<Column> withBounds) {
    return scanManifests(withBounds).withRows(false, threads);
  }

  @Override
  public void useBranch(String name) {
    Branch named = new Branch(name);
    named.checkExists(settings.metadata);
    branch = named;
  }

  @Override
  public List<String> outputRefusals(Snapshot snapshot) {
    Stream<String> misread =
        snapshot.files().stream()
            .filter(
                file ->
                    !readsTheSameByName(file.projection(footer(file)).schema(), snapshot.columns()))
            .limit(1)
            .map(
                file ->
                    file.path()
                        + " cannot be brought to the table's current schema, and a folder's readers, which match columns by name, would see other values. Optimize the table in place instead.");
    return Stream.concat(Refusals.toCopy(snapshot).stream(), misread).toList();
  }

  private static boolean readsTheSameByName(ParquetSchema written, List<Column> columns) {
    return written.leaves().size() == columns.size()
        && columns.stream()
            .allMatch(
                column -> {
                  ParquetSchema.Leaf leaf = written.find(column);
                  // Lists and maps add levels of their own, which writers name differently.
                  return leaf != null
                      && (column.repeated()
                          ? leaf.path().get(0).equals(column.path().get(0))
                              && leaf.path().containsAll(column.path())
                          : leaf.path().equals(column.path()));
                });
  }

  private ManifestScan scanManifests(Predicate<Column> withBounds) {
    TableMetadata metadata = home.operations().refresh();
    settings = new Settings(metadata);
    return new ManifestScan(home, metadata, branch, withBounds, threads);
  }

  @Override
  public TableStatistics statistics(Snapshot snapshot) {
    return new ManifestStatistics(
        home.operations().io(), settings.metadata, branch, snapshot, threads);
  }

  @Override
  public InputFile open(DataFile file) {
    return ParquetFile.listed(home.operations().io(), file);
  }

  /** Refuses a file that cannot be rewritten exactly. */
  @Override
  public ParquetFooter footer(DataFile file) {
    ParquetFooter footer =
        settings.projector.identify(file.path(), footers.read(file.path(), open(file)));
    file.projection(footer);
    if (footer.rows() != file.rows()) {
      throw InlayException.unreadable(
          file.path(),
          "it holds " + footer.rows() + " rows where its manifest says " + file.rows(),
          null);
    }
    return footer;
  }

  @Override
  public WriteSettings writeSettings() {
    return WriteProperties.of(settings.metadata);
  }

  /** NaN does not matter: manifests count it apart from the bounds. */
  @Override
  public Bounds recordedBounds(Column key, Bounds exact, boolean hasNaN) {
    return settings.metrics.recorded(key, exact);
  }

  @Override
  public List<String> keyNotes(List<Column> keys) {
    return keys.stream().flatMap(key -> settings.metrics.notes(key).stream()).toList();
  }

  @Override
  public @Nullable String rememberedLayout() {
    return settings.metadata.properties().get(LAYOUT_PROPERTY);
  }

  /** Up to the first transform, whose order is not that of its column alone. */
  @Override
  public List<String> sortColumns() {
    TableMetadata metadata = settings.metadata;
    return metadata.sortOrder().fields().stream()
        .takeWhile(field -> field.transform().isIdentity())
        .map(field -> metadata.schema().findColumnName(field.sourceId()))
        .toList();
  }

  @Override
  public Predicate<DataFile> arrivedAfter(Instant moment) {
    Set<String> added = new HashSet<>();
    try {
      for (var snapshot : settings.metadata.snapshots()) {
        if (snapshot.timestampMillis() > moment.toEpochMilli()) {
          SnapshotChanges.builderFor(new BaseTable(home.operations(), location()))
              .snapshot(snapshot)
              .build()
              .addedDataFiles()
              .forEach(file -> added.add(file.location()));
        }
      }
    } catch (RuntimeException e) {
      throw Failures.explain("read the recent snapshots of " + location(), e);
    }
    return file -> added.contains(file.path());
  }

  /** Replaced files stay until their snapshots expire, whatever {@code retain} says. */
  @Override
  public Transaction begin(Predicate<Column> withBounds, Duration retain) {
    // The scan comes first so that a refused table is not even locked.
    ManifestScan scan = scanManifests(withBounds);
    Refusals.throwIfAny(scan.snapshot().refusals());
    Run run = Run.start(home, branch);
    try {
      run.assignRowIds();
      if (!run.operations().current().equals(scan.metadata())) {
        scan = scanManifests(withBounds);
        Refusals.throwIfAny(scan.snapshot().refusals());
      }
      return new IcebergTransaction(home, run, scan, threads);
    } catch (RuntimeException e) {
      run.close();
      throw Failures.explain("start a run on " + location(), e);
    }
  }

  @Override
  public PartitionTarget partitionTarget() {
    return SpecEvolution.of(settings.metadata, home.operations().io(), branch);
  }

  @Override
  public Undone undo() {
    try {
      return Rollback.undo(home, branch, threads);
    } catch (RuntimeException e) {
      throw Failures.explain("undo the last run on " + location(), e);
    }
  }

  @Override
  public void close() {
    home.close();
  }
}
