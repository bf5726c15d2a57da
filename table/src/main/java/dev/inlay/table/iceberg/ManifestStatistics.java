package dev.inlay.table.iceberg;

import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.DataFile;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** Partition values and null and NaN counts, read in a pass of their own that only filters need. */
final class ManifestStatistics implements TableStatistics {
  private static final List<String> FIELDS =
      List.of("file_path", "partition", "record_count", "null_value_counts", "nan_value_counts");

  /** The limit of Iceberg's InclusiveMetricsEvaluator. */
  private static final int IN_LIMIT = 200;

  private final Snapshot snapshot;
  private final TableMetadata metadata;
  private final Map<Column, Integer> bounded = new HashMap<>();
  private final Map<String, PartitionValues> partitions = new ConcurrentHashMap<>();

  /** For each file and bounded column, its nulls and then its NaN. */
  private final Map<String, Presence[]> counts = new ConcurrentHashMap<>();

  ManifestStatistics(
      FileIO io, TableMetadata metadata, Branch branch, Snapshot snapshot, int threads) {
    this.snapshot = snapshot;
    this.metadata = metadata;
    snapshot.boundedColumns().forEach(column -> bounded.put(column, bounded.size()));
    Columns columns = new Columns(metadata.schema());
    var head = branch.head(metadata);
    List<ManifestFile> manifests = head == null ? List.of() : Manifests.list(io, head);
    Parallel.run(
        manifests.size(),
        threads,
        (worker, at) -> {
          if (manifests.get(at).content() == ManifestContent.DATA) {
            Manifests.read(io, metadata, manifests.get(at), FIELDS, file -> add(file, columns));
          }
        });
  }

  private void add(org.apache.iceberg.DataFile file, Columns columns) {
    Partition partition = new Partition(metadata.spec(file.specId()), file.partition());
    partitions.computeIfAbsent(
        partition.name(metadata.defaultSpecId()), name -> new PartitionValues(partition, columns));
    Map<Integer, Long> nulls = Objects.requireNonNullElse(file.nullValueCounts(), Map.of());
    Map<Integer, Long> nans = Objects.requireNonNullElse(file.nanValueCounts(), Map.of());
    Presence[] presences = new Presence[2 * bounded.size()];
    bounded.forEach(
        (column, at) -> {
          Long nullCount = nulls.get(column.fieldId());
          boolean required =
              column.path().size() == 1
                  && metadata.schema().findField(column.fieldId()).isRequired();
          boolean allNull = nullCount != null && nullCount == file.recordCount();
          presences[2 * at] = required ? Presence.NONE : Presence.of(nullCount);
          presences[2 * at + 1] = allNull ? Presence.NONE : Presence.of(nans.get(column.fieldId()));
        });
    counts.put(file.location(), presences);
  }

  @Override
  public List<Column> columns() {
    return snapshot.columns();
  }

  @Override
  public List<Column> partitionColumns() {
    return metadata.spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .flatMap(field -> columns().stream().filter(column -> column.fieldId() == field.sourceId()))
        .distinct()
        .toList();
  }

  @Override
  public ColumnStatistics partition(DataFile file, Column column) {
    PartitionValues values = partitions.get(file.partition());
    return values == null ? ColumnStatistics.UNKNOWN : values.statistics(column);
  }

  @Override
  public boolean bucketMayHold(DataFile file, Column column, Value value) {
    PartitionValues values = partitions.get(file.partition());
    return values == null || values.bucketMayHold(column, value);
  }

  @Override
  public Optional<String> partitionLiteral(DataFile file, Column column) {
    return Optional.ofNullable(partitions.get(file.partition()))
        .flatMap(values -> values.literal(column));
  }

  @Override
  public ColumnStatistics file(DataFile file, Column column) {
    Integer at = bounded.get(column);
    Presence[] presences = counts.get(file.path());
    if (at == null || presences == null) {
      return ColumnStatistics.UNKNOWN;
    }
    return new ColumnStatistics(file.bounds().get(at), presences[2 * at], presences[2 * at + 1]);
  }

  @Override
  public boolean hasManifests() {
    return true;
  }

  @Override
  public boolean sortsNullPartitionsFirst() {
    return true;
  }

  @Override
  public int longestPrunedList() {
    return IN_LIMIT;
  }
}
