package dev.inlay.table.iceberg;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;

/** The leaf columns of an Iceberg schema, typed as Parquet data files store them. */
final class Columns {
  private final Schema schema;
  private final Map<Integer, Column> byId = new LinkedHashMap<>();

  Columns(Schema schema) {
    this.schema = schema;
    addLeaves(schema.asStruct(), List.of(), false);
  }

  List<Column> all() {
    return List.copyOf(byId.values());
  }

  Type typeOf(Column column) {
    return schema.findType(column.fieldId());
  }

  /** Null if the id is a dropped column's or a group's. */
  @Nullable Column find(int fieldId) {
    return byId.get(fieldId);
  }

  /**
   * Refuses a file unless a copy with the same Parquet schema reads the same and can be given true
   * metrics. Readers resolve columns by id in each file, so a rename, drop, addition or widening
   * does no harm.
   */
  void checkMovable(String file, ParquetSchema stored) {
    // The parts of a variant have no ids of their own.
    boolean variants = byId.values().stream().anyMatch(column -> typeOf(column).isVariantType());
    boolean identified = stored.elements().size() > 1 && stored.elements().get(1).isSetField_id();
    for (ParquetSchema.Leaf leaf : stored.leaves()) {
      if (leaf.element().isSetField_id()) {
        Column column = find(leaf.element().getField_id());
        if (column != null && !isStoredAs(column, leaf.type())) {
          throw imported(
              file
                  + " stores "
                  + column.name()
                  + " as "
                  + leaf.type().name()
                  + " where the table has "
                  + typeOf(column));
        }
      } else if (!(variants && identified)) {
        throw imported(file + " has no Iceberg field id for " + leaf.name());
      }
    }
  }

  boolean isStoredAs(Column column, ValueType stored) {
    if (typeOf(column) instanceof Types.DecimalType decimal) {
      return stored.name().startsWith("decimal(")
          && stored.name().endsWith("," + decimal.scale() + ")");
    }
    return column.type().order() == KeyOrder.NONE
        || (stored.domain().equals(column.type().domain())
            && stored.order() != KeyOrder.UNSIGNED_32);
  }

  private static InlayException imported(String finding) {
    return InlayException.refused(
        finding
            + ", as happens to imported files. Rewrite those once with an Iceberg writer, for"
            + " example Spark's rewrite_data_files with rewrite-all.");
  }

  private void addLeaves(Type.NestedType group, List<String> parent, boolean repeated) {
    for (Types.NestedField field : group.fields()) {
      List<String> path = Stream.concat(parent.stream(), Stream.of(field.name())).toList();
      Type type = field.type();
      if (type.isNestedType()) {
        addLeaves(type.asNestedType(), path, repeated || !type.isStructType());
      } else {
        byId.put(field.fieldId(), new Column(path, field.fieldId(), valueType(type), repeated));
      }
    }
  }

  private static ValueType valueType(Type type) {
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    return switch (type.typeId()) {
      case BOOLEAN -> stored(BOOLEAN, null);
      case INTEGER -> stored(INT32, null);
      case LONG -> stored(INT64, null);
      case FLOAT -> stored(FLOAT, null);
      case DOUBLE -> stored(DOUBLE, null);
      case DATE -> stored(INT32, LogicalType.DATE(new DateType()));
      case TIME -> stored(INT64, LogicalType.TIME(new TimeType(false, micros)));
      case TIMESTAMP -> stored(INT64, LogicalType.TIMESTAMP(new TimestampType(false, micros)));
      case TIMESTAMP_NANO ->
          stored(
              INT64,
              LogicalType.TIMESTAMP(new TimestampType(false, TimeUnit.NANOS(new NanoSeconds()))));
      case STRING -> stored(BYTE_ARRAY, LogicalType.STRING(new StringType()));
      case UUID -> stored(BYTE_ARRAY, LogicalType.UUID(new UUIDType()));
      case FIXED, BINARY -> stored(BYTE_ARRAY, null);
      case DECIMAL -> {
        // Big-endian, as in manifests. Files that store it as an integer have the same domain.
        Types.DecimalType decimal = (Types.DecimalType) type;
        yield stored(
            BYTE_ARRAY, LogicalType.DECIMAL(new DecimalType(decimal.scale(), decimal.precision())));
      }
      default -> new ValueType(type.toString(), KeyOrder.NONE, type.toString());
    };
  }

  private static ValueType stored(
      org.apache.parquet.format.Type physical, @Nullable LogicalType logical) {
    return ValueType.of(new SchemaElement().setType(physical).setLogicalType(logical));
  }
}
