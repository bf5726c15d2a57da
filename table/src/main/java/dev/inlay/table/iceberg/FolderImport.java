package dev.inlay.table.iceberg;

import dev.inlay.table.DataFile;
import dev.inlay.table.FooterKeys;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.jspecify.annotations.Nullable;

/**
 * The Iceberg schema and partitioning of a plain folder or a Delta table, and how its files are
 * written for them.
 */
final class FolderImport {
  final Schema schema;
  final PartitionSpec spec;
  private final HivePartitions partitions;
  private final FilledPartitions filled = new FilledPartitions();
  private final Map<String, ParquetSchema> marked = new ConcurrentHashMap<>();

  FolderImport(Table source, Snapshot snapshot) {
    Refusals.throwIfAny(source.outputRefusals(snapshot));
    if (source instanceof IcebergTable || snapshot.rows() == 0) {
      throw InlayException.refused(
          "--output-format iceberg takes a plain Parquet folder or a Delta table with rows, and "
              + source.location()
              + " is none. Leave the option out.");
    }
    partitions = new HivePartitions(snapshot);
    Map<List<String>, Integer> draftIds = new HashMap<>();
    Map<String, NestedField> fields = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (DataFile file : snapshot.files()) {
      Projection plain = file.projection(source.footer(file));
      filled.add(file.partition(), plain, snapshot.partitionColumns());
      if (FooterKeys.hasLegacyDates(plain.keyValues())
          && plain.schema().leaves().stream()
              .anyMatch(leaf -> leaf.type().name().matches("date|timestamp.*"))) {
        throw InlayException.refused(
            file.path()
                + " has dates in Spark's legacy calendar, which Iceberg would read as other days. Rewrite it with Spark 3 or later first.");
      } else if (seen.add(plain.schema().signature())) {
        partitions.checkStored(file, plain.schema(), snapshot.partitionColumns());
        for (NestedField field :
            new ImportedSchema(
                    file.path(),
                    plain.schema(),
                    path -> draftIds.computeIfAbsent(path, key -> draftIds.size() + 1))
                .fields()) {
          NestedField earlier = fields.putIfAbsent(field.name().toLowerCase(Locale.ROOT), field);
          if (earlier != null && !earlier.equals(field)) {
            throw InlayException.refused(
                file.path()
                    + " stores "
                    + field.name()
                    + " as "
                    + field.type()
                    + ", where another file has "
                    + earlier.name()
                    + " as "
                    + earlier.type()
                    + ". Give the column one name and type first.");
          }
        }
      }
    }
    List<NestedField> all = new ArrayList<>(fields.values());
    partitions
        .types()
        .forEach(
            (name, type) ->
                all.add(NestedField.optional(draftIds.size() + all.size() + 1, name, type)));
    // The ids that a new table would assign anyway.
    schema = TypeUtil.assignIncreasingFreshIds(new Schema(all));
    spec = specWith(List.of());
  }

  /** The folder's own partitioning, with further fields inside it. */
  PartitionSpec specWith(List<dev.inlay.table.partition.PartitionField> fields) {
    PartitionSpec.Builder builder = PartitionSpec.builderFor(schema);
    partitions.types().keySet().forEach(builder::identity);
    filled.columns().forEach(builder::identity);
    for (var field : fields) {
      String column = field.column().name();
      switch (field.kind()) {
        case IDENTITY -> builder.identity(column);
        case YEAR -> builder.year(column, field.name());
        case MONTH -> builder.month(column, field.name());
        case DAY -> builder.day(column, field.name());
        case HOUR -> builder.hour(column, field.name());
        case BUCKET -> builder.bucket(column, field.width(), field.name());
        case TRUNCATE -> builder.truncate(column, field.width(), field.name());
      }
    }
    return builder.build();
  }

  /** A column's value in a partition of the source, in Iceberg's internal form. */
  @Nullable Object partitionValue(String partition, String column) {
    return filled.columns().contains(column)
        ? filled.value(partition, column, schema.asStruct().fieldType(column))
        : partitions.value(partition, column);
  }

  int fieldId(List<String> path) {
    NestedField field = schema.asStruct().field(path.get(0));
    for (String name : path.subList(1, path.size())) {
      field =
          field.type().asNestedType().fields().stream()
              .filter(child -> child.name().equals(name))
              .findFirst()
              .orElseThrow();
    }
    return field.fieldId();
  }

  /** Partition values are written out, for the readers that do not take them from manifests. */
  Projection project(DataFile file, ParquetFooter footer) {
    Projection plain = file.projection(footer);
    List<Projection.Source> sources = new ArrayList<>(plain.sources());
    partitions
        .types()
        .forEach(
            (column, type) ->
                sources.add(
                    new Projection.Constant(
                        Conversions.toByteBuffer(
                            type, partitions.value(file.partition(), column)))));
    // No footer pair is kept: an Arrow or Spark schema would contradict the new one.
    return new Projection(
        marked.computeIfAbsent(plain.schema().signature(), key -> mark(file, plain.schema())),
        Map.of(),
        sources);
  }

  private ParquetSchema mark(DataFile file, ParquetSchema stored) {
    List<SchemaElement> elements =
        new ArrayList<>(new ImportedSchema(file.path(), stored, this::fieldId).elements());
    elements.get(0).setNum_children(elements.get(0).getNum_children() + partitions.types().size());
    partitions
        .types()
        .forEach(
            (column, type) ->
                elements.add(
                    element(type)
                        .setName(column)
                        .setRepetition_type(FieldRepetitionType.OPTIONAL)
                        .setField_id(fieldId(List.of(column)))));
    // The source's columns may have field ids of their own, which are not these.
    ParquetSchema schema = ParquetSchema.of(file.path(), elements);
    Map<List<String>, Integer> positions = new HashMap<>();
    schema.leaves().forEach(leaf -> positions.put(leaf.path(), leaf.index()));
    return schema.locating(positions);
  }

  private static SchemaElement element(Type type) {
    SchemaElement element = new SchemaElement();
    if (type instanceof Types.LongType) {
      return element.setType(org.apache.parquet.format.Type.INT64);
    }
    return type instanceof Types.DateType
        ? element
            .setType(org.apache.parquet.format.Type.INT32)
            .setLogicalType(LogicalType.DATE(new DateType()))
            .setConverted_type(ConvertedType.DATE)
        : element
            .setType(org.apache.parquet.format.Type.BYTE_ARRAY)
            .setLogicalType(LogicalType.STRING(new StringType()))
            .setConverted_type(ConvertedType.UTF8);
  }
}
