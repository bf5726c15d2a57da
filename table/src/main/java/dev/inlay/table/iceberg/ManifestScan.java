package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.DeletedRows;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The live files of one version of a table, from its manifests. Entries are converted as they
 * stream by, so memory grows with files times requested columns only.
 */
final class ManifestScan {
  private static final List<String> FILE_FIELDS =
      List.of(
          "file_path",
          "file_format",
          "partition",
          "record_count",
          "file_size_in_bytes",
          "key_metadata");
  private static final List<String> BOUND_FIELDS =
      List.of("null_value_counts", "nan_value_counts", "lower_bounds", "upper_bounds");

  /** The positions of deleted rows may take this share of the heap. */
  private static final int DELETES_SHARE = 10;

  private final Home home;
  private final Branch branch;
  private final Projector projector;
  private final Map<String, Long> deletedByFile = new HashMap<>();
  private final TableMetadata metadata;
  private final List<Column> bounded;
  private final Map<String, NamedPartition> partitions = new ConcurrentHashMap<>();
  private final Map<String, org.apache.iceberg.DataFile> entries = new ConcurrentHashMap<>();
  private final Refusals refusals;
  private final Snapshot snapshot;
  private boolean hasDeletes;
  private boolean hasUncountedDeletes;
  private @Nullable Deletes deletes;

  private record NamedPartition(String name, Partition partition) {}

  private record Arrival(long sequenceNumber, DataFile file) {}

  ManifestScan(
      Home home, TableMetadata metadata, Branch branch, Predicate<Column> withBounds, int threads) {
    branch.checkExists(metadata);
    this.branch = branch;
    this.projector = new Projector(metadata);
    this.home = home;
    this.metadata = metadata;
    this.refusals = new Refusals(home, metadata);
    List<Column> columns = new Columns(metadata.schema()).all();
    this.bounded = columns.stream().filter(Column::isOrderable).filter(withBounds).toList();
    List<DataFile> files = readFiles(threads);
    List<String> notes = new ArrayList<>(refusals.notes());
    if (hasUncountedDeletes) {
      notes.add(
          "Row counts include deleted rows that only the delete files themselves can tell. A dry run reads those.");
    }
    this.snapshot =
        new Snapshot(
            columns, bounded, partitionColumns(), files, refusals.all(), List.copyOf(notes));
  }

  TableMetadata metadata() {
    return metadata;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Branch branch() {
    return branch;
  }

  org.apache.iceberg.@Nullable Snapshot head() {
    return branch.head(metadata);
  }

  boolean hasDeletes() {
    return hasDeletes;
  }

  /** Empty until {@link #withRows} has read them. */
  Deletes deletes() {
    if (deletes == null) {
      deletes =
          new Deletes(
              metadata,
              new RowReader(home.operations().io(), projector.mapping()),
              Runtime.getRuntime().maxMemory() / DELETES_SHARE);
    }
    return deletes;
  }

  /**
   * The snapshot with its deletes read.
   *
   * @param lineage whether rewritten rows carry their row ids along
   */
  Snapshot withRows(boolean lineage, int threads) {
    if (hasDeletes && !refusals.canReadDeletes()) {
      Refusals.throwIfAny(snapshot.refusals());
    } else if (hasDeletes) {
      deletes()
          .read(
              branch,
              snapshot.files().stream().map(DataFile::path).collect(Collectors.toSet())::contains,
              threads);
    }
    List<DataFile> files =
        snapshot.files().stream()
            .map(
                file ->
                    dataFile(
                        entry(file.path()),
                        file.partition(),
                        file.bounds(),
                        deletes().of(file.path()),
                        lineage))
            .toList();
    return new Snapshot(
        snapshot.columns(),
        bounded,
        snapshot.partitionColumns(),
        files,
        snapshot.refusals(),
        refusals.notes());
  }

  /** A file's manifest entry, without its metrics. */
  org.apache.iceberg.DataFile entry(String location) {
    return requireNonNull(entries.get(location), location);
  }

  Partition partition(String name) {
    NamedPartition named = partitions.get(name);
    if (named == null) {
      throw new IllegalArgumentException("No file of the table lies in partition " + name);
    }
    return named.partition();
  }

  private List<DataFile> readFiles(int threads) {
    List<ManifestFile> manifests = new ArrayList<>();
    for (ManifestFile manifest : manifests()) {
      Manifests.readDeletes(home.operations().io(), metadata, manifest, this::count);
      if (manifest.content() == ManifestContent.DATA) {
        manifests.add(manifest);
      }
    }
    // Manifests are listed newest first, which is all that format 1 knows of arrival.
    Collections.reverse(manifests);
    return Parallel.map(manifests, threads, this::readFiles).stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingLong(Arrival::sequenceNumber))
        .map(Arrival::file)
        .toList();
  }

  private void count(DeleteFile file) {
    refusals.inspect(file);
    hasDeletes = true;
    String dataFile =
        file.content() == FileContent.POSITION_DELETES
            ? ContentFileUtil.referencedDataFileLocation(file)
            : null;
    if (dataFile == null) {
      hasUncountedDeletes = true;
    } else {
      deletedByFile.merge(dataFile, file.recordCount(), Long::sum);
    }
  }

  private List<ManifestFile> manifests() {
    var current = head();
    if (current == null) {
      return List.of();
    }
    try {
      return Manifests.list(home.operations().io(), current);
    } catch (InlayException e) {
      throw Refusals.isEncrypted(metadata) ? InlayException.refused(Refusals.ENCRYPTED) : e;
    }
  }

  private List<Arrival> readFiles(ManifestFile manifest) {
    List<String> fields =
        bounded.isEmpty()
            ? FILE_FIELDS
            : Stream.concat(FILE_FIELDS.stream(), BOUND_FIELDS.stream()).toList();
    List<Arrival> files = new ArrayList<>();
    Manifests.read(
        home.operations().io(),
        metadata,
        manifest,
        fields,
        file -> {
          boolean rewritable = refusals.inspect(file);
          if (entries.put(file.location(), file.copyWithoutStats()) != null) {
            refusals.listedTwice(file.location());
          } else if (rewritable) {
            files.add(
                new Arrival(
                    Objects.requireNonNullElse(file.dataSequenceNumber(), 0L), convert(file)));
          }
        });
    return files;
  }

  private DataFile convert(org.apache.iceberg.DataFile file) {
    Partition partition = new Partition(metadata.spec(file.specId()), file.partition());
    NamedPartition named =
        partitions.computeIfAbsent(
            partition.name(metadata.defaultSpecId()), name -> new NamedPartition(name, partition));
    long deleted = Math.min(file.recordCount(), deletedByFile.getOrDefault(file.location(), 0L));
    return dataFile(
        entry(file.location()),
        named.name(),
        new FileBounds(file, bounded),
        DeletedRows.estimated(deleted),
        false);
  }

  private DataFile dataFile(
      org.apache.iceberg.DataFile entry,
      String partition,
      List<Bounds> bounds,
      DeletedRows deleted,
      boolean lineage) {
    return new DataFile(
        entry.location(),
        partition,
        entry.fileSizeInBytes(),
        entry.recordCount(),
        bounds,
        deleted,
        footer -> projector.project(entry, footer, lineage));
  }

  private List<String> partitionColumns() {
    return metadata.spec().fields().stream()
        .filter(field -> field.transform().isIdentity())
        .filter(
            field ->
                partitions.values().stream()
                    .map(named -> named.partition().spec())
                    .distinct()
                    .allMatch(
                        spec ->
                            spec.getFieldsBySourceId(field.sourceId()).stream()
                                .anyMatch(same -> same.transform().isIdentity())))
        .flatMap(field -> Stream.ofNullable(metadata.schema().findColumnName(field.sourceId())))
        .toList();
  }
}
