package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;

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

  private final Home home;
  private final TableMetadata metadata;
  private final List<Column> bounded;
  private final Map<String, NamedPartition> partitions = new ConcurrentHashMap<>();
  private final Map<String, org.apache.iceberg.DataFile> entries = new ConcurrentHashMap<>();
  private final Refusals refusals;
  private final Snapshot snapshot;

  private record NamedPartition(String name, Partition partition) {}

  private record Arrival(long sequenceNumber, DataFile file) {}

  ManifestScan(Home home, TableMetadata metadata, Predicate<Column> withBounds, int threads) {
    this.home = home;
    this.metadata = metadata;
    this.refusals = new Refusals(home, metadata);
    List<Column> columns = new Columns(metadata.schema()).all();
    this.bounded = columns.stream().filter(Column::isOrderable).filter(withBounds).toList();
    List<DataFile> files = readFiles(threads);
    this.snapshot =
        new Snapshot(columns, bounded, partitionColumns(), files, refusals.all(), refusals.notes());
  }

  TableMetadata metadata() {
    return metadata;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** A file's manifest entry, without its metrics. */
  org.apache.iceberg.DataFile entry(DataFile file) {
    return requireNonNull(entries.get(file.path()), file.path());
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
      refusals.inspect(manifest);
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

  private List<ManifestFile> manifests() {
    var current = metadata.currentSnapshot();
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
          refusals.inspect(file);
          if (entries.put(file.location(), file.copyWithoutStats()) != null) {
            refusals.listedTwice(file.location());
          } else if (file.format() == FileFormat.PARQUET) {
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
    return new DataFile(
        file.location(),
        named.name(),
        file.fileSizeInBytes(),
        file.recordCount(),
        new FileBounds(file, bounded));
  }

  private List<String> partitionColumns() {
    return metadata.spec().fields().stream()
        .filter(field -> field.transform().isIdentity())
        .flatMap(field -> Stream.ofNullable(metadata.schema().findColumnName(field.sourceId())))
        .toList();
  }
}
