package dev.inlay.table.iceberg;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.table.partition.PartitionTarget;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** Gives a table another partition spec, and takes it back. */
final class SpecEvolution implements PartitionTarget {
  /** On a snapshot whose run changed the spec, the ids before and after. */
  private static final String FROM = "inlay.spec-before";

  private static final String TO = "inlay.spec-after";

  private final TableMetadata metadata;
  private final FileIO io;

  private SpecEvolution(TableMetadata metadata, FileIO io) {
    this.metadata = metadata;
    this.io = io;
  }

  /**
   * An equality delete reaches only the files of its own partition, so it would miss rows that
   * moved.
   */
  static boolean hasUpserts(TableMetadata metadata, FileIO io) {
    Set<FileContent> deletes = EnumSet.noneOf(FileContent.class);
    var head = metadata.currentSnapshot();
    for (ManifestFile manifest :
        head == null ? List.<ManifestFile>of() : Manifests.list(io, head)) {
      Manifests.readDeletes(io, metadata, manifest, file -> deletes.add(file.content()));
    }
    return deletes.contains(FileContent.EQUALITY_DELETES)
        || !metadata.schema().identifierFieldIds().isEmpty()
        || metadata.propertyAsBoolean(TableProperties.UPSERT_ENABLED, false);
  }

  static SpecEvolution of(TableMetadata metadata, FileIO io, Branch branch) {
    if (hasUpserts(metadata, io)) {
      throw InlayException.refused(
          "This table has identifier fields or equality deletes, and a writer that still used the old partitioning would fail to delete rows that moved. Leave out --partition-by.");
    } else if (!branch.equals(Branch.MAIN)) {
      throw InlayException.refused(
          "A partitioning holds for all branches. Leave out --branch or --partition-by.");
    }
    return new SpecEvolution(metadata, io);
  }

  @Override
  public @Nullable String objection(PartitionField field) {
    try {
      PartitionSpec unused = preview(metadata, io, List.of(field));
      return null;
    } catch (IllegalArgumentException | ValidationException e) {
      return "Iceberg does not allow it (" + e.getMessage() + ")";
    }
  }

  @Override
  public boolean nests() {
    return false;
  }

  @Override
  public Predicate<DataFile> holds(List<PartitionField> fields) {
    boolean current = equal(metadata.spec(), fields);
    return file -> current && specOf(file) == metadata.defaultSpecId();
  }

  private int specOf(DataFile file) {
    return Partition.specOf(file.partition(), metadata.defaultSpecId());
  }

  /** A file from a Hive table lacks its partition columns, whose values only its manifest holds. */
  @Override
  public void checkMovable(DataFile file, ParquetSchema written) {
    for (var field : metadata.spec(specOf(file)).fields()) {
      String column = metadata.schema().findColumnName(field.sourceId());
      if (field.transform().isIdentity()
          && column != null
          && written.find(field.sourceId()) == null) {
        throw InlayException.refused(
            file.path()
                + " has its value of "
                + column
                + " only from its partition, and would lose it in another. Rewrite such imported files once with an Iceberg writer, for example Spark's rewrite_data_files with rewrite-all.");
      }
    }
  }

  @Override
  public void check(List<NewPartition> partitions) {
    // Manifests hold every value exactly, so only a local folder's name can be in the way.
    PartitionSpec spec = preview(metadata, io, partitions.get(0).fields());
    LocationProvider locations =
        LocationProviders.locationsFor(metadata.location(), metadata.properties());
    for (NewPartition each : partitions) {
      String location = partition(spec, each).newLocation(locations, "file");
      if ((location.startsWith("/") || location.startsWith("file:"))
          && Stream.of(location.split("/", -1)).anyMatch(name -> name.length() > MAX_NAME_BYTES)) {
        throw InlayException.refused(
            "Cannot partition by "
                + each.fields()
                + ": a value is too long for a folder's name. Use truncate or bucket.");
      }
    }
  }

  /** The spec that {@link #apply} would make, but for its id. */
  static PartitionSpec preview(TableMetadata metadata, FileIO io, List<PartitionField> fields) {
    return equal(metadata.spec(), fields)
        ? metadata.spec()
        : update(new StaticTableOperations(metadata, io, null), fields).apply();
  }

  /** Commits the spec unless the table has it, and returns it. */
  static PartitionSpec apply(TableOperations table, List<PartitionField> fields) {
    for (int attempt = 1; !equal(table.refresh().spec(), fields); attempt++) {
      if (attempt > TableProperties.COMMIT_NUM_RETRIES_DEFAULT) {
        throw InlayException.conflict(
            "Other writers kept the partitioning from changing. Run again.");
      }
      try {
        update(table, fields).commit();
      } catch (CommitFailedException e) {
        // Another writer came first.
      }
    }
    return table.current().spec();
  }

  static void mark(SnapshotUpdate<?> update, TableMetadata planned, PartitionSpec spec) {
    update.set(FROM, Integer.toString(planned.defaultSpecId()));
    update.set(TO, Integer.toString(spec.specId()));
  }

  /**
   * Restores the spec from before a run. Format 1 numbers its fields by position, and cannot go
   * back.
   */
  static void revert(
      TableMetadata.Builder rollback, TableMetadata base, Stream<org.apache.iceberg.Snapshot> run) {
    run.map(snapshot -> snapshot.summary())
        .filter(
            summary ->
                base.formatVersion() > 1
                    && Integer.toString(base.defaultSpecId()).equals(summary.get(TO)))
        .flatMap(summary -> Stream.ofNullable(base.spec(Integer.parseInt(summary.get(FROM)))))
        .filter(spec -> !Refusals.isLost(spec))
        .findAny()
        .ifPresent(spec -> rollback.setDefaultPartitionSpec(spec.specId()));
  }

  static Partition partition(PartitionSpec spec, NewPartition partition) {
    PartitionData tuple = new PartitionData(spec.partitionType());
    for (int at = 0; at < tuple.size(); at++) {
      for (int field = 0; field < partition.fields().size(); field++) {
        if (same(spec.fields().get(at), partition.fields().get(field))) {
          tuple.set(at, partition.values().get(field));
        }
      }
    }
    return new Partition(spec, tuple);
  }

  private static UpdatePartitionSpec update(TableOperations table, List<PartitionField> fields) {
    UpdatePartitionSpec update = new BaseTable(table, "table").updateSpec();
    PartitionSpec spec = table.current().spec();
    live(spec)
        .filter(old -> fields.stream().noneMatch(field -> same(old, field)))
        .forEach(old -> update.removeField(old.name()));
    fields.stream()
        .filter(field -> live(spec).noneMatch(old -> same(old, field)))
        .forEach(
            field ->
                update.addField(
                    Expressions.transform(
                        spec.schema().findColumnName(field.column().fieldId()),
                        field.transform())));
    return update;
  }

  private static boolean equal(PartitionSpec spec, List<PartitionField> fields) {
    return live(spec).count() == fields.size()
        && fields.stream().allMatch(field -> live(spec).anyMatch(old -> same(old, field)));
  }

  private static Stream<org.apache.iceberg.PartitionField> live(PartitionSpec spec) {
    return spec.fields().stream().filter(field -> !field.transform().isVoid());
  }

  private static boolean same(org.apache.iceberg.PartitionField old, PartitionField field) {
    return old.sourceId() == field.column().fieldId()
        && old.transform().toString().equals(field.transform().toString());
  }
}
