package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.storage.Failures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * Decides in which schema a file's rows are written: the table's current one where that is exact,
 * so that files of all ages merge, and else the file's own. Thread-safe.
 */
final class Projector {
  private static final List<Types.NestedField> LINEAGE =
      List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

  private final TableMetadata metadata;
  private final Columns columns;
  private final Map<String, ParquetSchema> mapped = new ConcurrentHashMap<>();
  private final Map<String, ParquetSchema> withLineage = new ConcurrentHashMap<>();
  private @Nullable Current current;

  private record Current(@Nullable CurrentSchema schema, Map<String, String> keyValues) {}

  Projector(TableMetadata metadata) {
    this.metadata = metadata;
    this.columns = new Columns(metadata.schema());
  }

  /** Made on first use, since a scan needs none of Parquet's classes. */
  private synchronized Current current() {
    if (current == null) {
      boolean plain =
          columns.all().stream().allMatch(column -> column.type().order() != KeyOrder.NONE);
      current =
          new Current(
              plain ? new CurrentSchema(metadata.schema()) : null,
              Map.of("iceberg.schema", SchemaParser.toJson(metadata.schema())));
    }
    return current;
  }

  @Nullable NameMapping mapping() {
    String json = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    try {
      return json == null ? null : NameMappingParser.fromJson(json);
    } catch (RuntimeException e) {
      throw InlayException.refused(
          "The table property "
              + TableProperties.DEFAULT_NAME_MAPPING
              + " is invalid: "
              + Failures.reason(e)
              + ". Correct it.");
    }
  }

  /** Gives a file without any field id those of the table's name mapping, as readers do. */
  ParquetFooter identify(String path, ParquetFooter footer) {
    ParquetSchema schema = footer.schema();
    if (schema.elements().stream().skip(1).anyMatch(SchemaElement::isSetField_id)) {
      return footer;
    }
    return new ParquetFooter(
        footer.metadata(),
        mapped.computeIfAbsent(
            schema.signature(),
            signature -> {
              NameMapping mapping = mapping();
              return mapping == null ? schema : MappedIds.of(path, schema, mapping);
            }),
        footer.bytes());
  }

  /**
   * Projects a file with an identified footer.
   *
   * @param lineage whether to write out the row ids and sequence numbers that its rows inherit
   * @throws InlayException REFUSED if it cannot be rewritten exactly in either schema
   */
  Projection project(org.apache.iceberg.DataFile file, ParquetFooter footer, boolean lineage) {
    CurrentSchema schema = current().schema;
    List<Projection.Source> sources =
        schema == null || hasUnknownColumn(footer.schema())
            ? null
            : schema.sources(footer.schema(), identities(file));
    Projection projection;
    if (schema == null || sources == null) {
      columns.checkMovable(file.location(), footer.schema());
      projection = Projection.identity(footer);
    } else {
      projection = new Projection(schema.stored(), current().keyValues, sources);
    }
    return lineage ? addLineage(projection, file, footer.schema()) : projection;
  }

  /** Readers disagree on a column without an id, so it must not be taken for dropped. */
  private static boolean hasUnknownColumn(ParquetSchema schema) {
    return schema.leaves().stream().anyMatch(leaf -> !leaf.element().isSetField_id());
  }

  private Map<Integer, @Nullable Object> identities(org.apache.iceberg.DataFile file) {
    PartitionSpec spec = metadata.spec(file.specId());
    Map<Integer, @Nullable Object> values = new HashMap<>();
    for (int at = 0; at < spec.fields().size(); at++) {
      if (spec.fields().get(at).transform().isIdentity()) {
        values.put(spec.fields().get(at).sourceId(), file.partition().get(at, Object.class));
      }
    }
    return values;
  }

  private Projection addLineage(
      Projection plain, org.apache.iceberg.DataFile file, ParquetSchema stored) {
    ParquetSchema schema =
        withLineage.computeIfAbsent(
            plain.schema().signature(), signature -> addLineage(file.location(), plain.schema()));
    List<Projection.Source> sources = new ArrayList<>(plain.sources());
    sources.addAll(
        Collections.nCopies(
            schema.leaves().size() - sources.size(), new Projection.Constant(null)));
    for (Types.NestedField field : LINEAGE) {
      boolean isId = field.equals(MetadataColumns.ROW_ID);
      sources.set(
          requireNonNull(find(file.location(), schema, field)).index(),
          new Projection.Inherited(
              find(file.location(), stored, field),
              requireNonNull(isId ? file.firstRowId() : file.dataSequenceNumber()),
              isId ? 1 : 0));
    }
    return new Projection(schema, plain.keyValues(), sources);
  }

  private static ParquetSchema addLineage(String path, ParquetSchema schema) {
    List<SchemaElement> elements = new ArrayList<>(schema.elements());
    for (Types.NestedField field : LINEAGE) {
      if (find(path, schema, field) == null) {
        elements.add(
            new SchemaElement(field.name())
                .setType(org.apache.parquet.format.Type.INT64)
                .setRepetition_type(FieldRepetitionType.OPTIONAL)
                .setField_id(field.fieldId()));
        elements.set(
            0, elements.get(0).deepCopy().setNum_children(elements.get(0).getNum_children() + 1));
      }
    }
    return schema.withElements(path, elements);
  }

  private static ParquetSchema.@Nullable Leaf find(
      String path, ParquetSchema schema, Types.NestedField field) {
    ParquetSchema.Leaf leaf = schema.find(field.fieldId());
    if (leaf != null
        && (leaf.path().size() > 1
            || leaf.maxRepetition() > 0
            || leaf.element().getType() != org.apache.parquet.format.Type.INT64)) {
      throw InlayException.unreadable(
          path, "its " + field.name() + " is not a plain 64-bit column", null);
    }
    return leaf;
  }
}
