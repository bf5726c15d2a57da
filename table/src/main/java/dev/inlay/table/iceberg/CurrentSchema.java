package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.SchemaTree;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** A table's schema as Iceberg's writers store it, and how older files map onto it. Thread-safe. */
final class CurrentSchema {
  private final Schema schema;
  private final Columns columns;
  private final ParquetSchema stored;
  private final List<List<SchemaElement>> routes;
  private final Map<String, Optional<List<Projection.Source>>> matches = new ConcurrentHashMap<>();

  /** Every column must have a plain Parquet type. */
  CurrentSchema(Schema schema) {
    this.schema = schema;
    this.columns = new Columns(schema);
    var file =
        new org.apache.parquet.hadoop.metadata.FileMetaData(
            ParquetSchemaUtil.convert(schema, "table"), Map.of(), "");
    this.stored =
        ParquetSchema.of(
            "The table",
            new ParquetMetadataConverter()
                .toParquetMetadata(1, new ParquetMetadata(file, List.of()))
                .getSchema());
    this.routes = SchemaTree.of(stored).routes();
  }

  ParquetSchema stored() {
    return stored;
  }

  /**
   * The source of each leaf in a file, or null if it cannot be written exactly in this schema.
   *
   * @param identities the values that the file's partition fixes, by field id
   */
  @Nullable List<Projection.Source> sources(
      ParquetSchema file, Map<Integer, @Nullable Object> identities) {
    List<Projection.Source> match =
        matches.computeIfAbsent(file.signature(), signature -> match(file)).orElse(null);
    if (match == null) {
      return null;
    }
    List<Projection.Source> sources = new ArrayList<>(match);
    for (int leaf = 0; leaf < sources.size(); leaf++) {
      if (sources.get(leaf) instanceof Projection.Constant) {
        Projection.Constant constant = constant(routes.get(leaf), identities);
        if (constant == null) {
          return null;
        }
        sources.set(leaf, constant);
      }
    }
    return sources;
  }

  /** A field that was added inside a stored struct has no levels of its own, and does not match. */
  private Optional<List<Projection.Source>> match(ParquetSchema file) {
    SchemaTree tree = SchemaTree.of(file);
    List<List<SchemaElement>> fileRoutes = tree.routes();
    Set<Integer> topLevel =
        tree.children().stream().map(field -> id(field.element())).collect(Collectors.toSet());
    List<Projection.Source> sources = new ArrayList<>();
    for (ParquetSchema.Leaf leaf : stored.leaves()) {
      List<SchemaElement> route = routes.get(leaf.index());
      Column column = requireNonNull(columns.find(id(leaf.element())));
      ParquetSchema.Leaf old = file.find(column);
      if (old == null && !topLevel.contains(id(route.get(0)))) {
        sources.add(new Projection.Constant(null));
      } else if (old != null
          && hasSameLevels(fileRoutes.get(old.index()), route)
          && columns.isStoredAs(column, old.type())
          && Projection.Copy.fits(old, leaf.element())) {
        sources.add(new Projection.Copy(old));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(sources);
  }

  private static int id(SchemaElement element) {
    return element.isSetField_id() ? element.getField_id() : Column.BY_NAME;
  }

  /** A field that was never null needs no levels, so it may have become optional. */
  private static boolean hasSameLevels(List<SchemaElement> old, List<SchemaElement> route) {
    boolean levelless =
        old.stream().allMatch(step -> step.getRepetition_type() == FieldRepetitionType.REQUIRED);
    return old.size() == route.size()
        && IntStream.range(0, old.size())
            .allMatch(
                at ->
                    id(old.get(at)) == id(route.get(at))
                        && (levelless
                            || old.get(at).getRepetition_type()
                                == route.get(at).getRepetition_type()));
  }

  /**
   * What readers fill in for a top-level field that a file lacks: the partition's value, else the
   * default.
   */
  private Projection.@Nullable Constant constant(
      List<SchemaElement> route, Map<Integer, @Nullable Object> identities) {
    Types.NestedField field = schema.findField(id(route.get(0)));
    SchemaElement leaf = route.get(route.size() - 1);
    Object value =
        identities.containsKey(id(leaf)) ? identities.get(id(leaf)) : field.initialDefault();
    if (value == null) {
      return field.isOptional() ? new Projection.Constant(null) : null;
    }
    return route.size() == 1 ? new Projection.Constant(plain(field.type(), leaf, value)) : null;
  }

  private static ByteBuffer plain(
      org.apache.iceberg.types.Type type, SchemaElement leaf, Object value) {
    if (type instanceof Types.DecimalType decimal && value instanceof BigDecimal number) {
      return switch (leaf.getType()) {
        case INT32 ->
            Conversions.toByteBuffer(
                Types.IntegerType.get(), number.unscaledValue().intValueExact());
        case INT64 ->
            Conversions.toByteBuffer(Types.LongType.get(), number.unscaledValue().longValueExact());
        default ->
            ByteBuffer.wrap(
                DecimalUtil.toReusedFixLengthBytes(
                    decimal.precision(), decimal.scale(), number, new byte[leaf.getType_length()]));
      };
    }
    return Conversions.toByteBuffer(type, value);
  }
}
