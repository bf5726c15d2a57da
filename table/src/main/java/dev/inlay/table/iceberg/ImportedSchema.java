package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;

/**
 * Reads a plain Parquet schema as Iceberg's, and marks a copy of it with field ids. Refuses what
 * Iceberg could hold only in another form. Every field is optional, since other files may lack it.
 */
final class ImportedSchema {
  private static final int MAX_DECIMAL_DIGITS = 38;

  private final String file;
  private final ToIntFunction<List<String>> ids;
  private final List<SchemaElement> elements;
  private final List<NestedField> fields;
  private int next = 1;

  /** {@code ids} numbers a field by its path in Iceberg's schema. */
  ImportedSchema(String file, ParquetSchema schema, ToIntFunction<List<String>> ids) {
    this.file = file;
    this.ids = ids;
    this.elements = schema.elements().stream().map(SchemaElement::deepCopy).toList();
    elements.forEach(SchemaElement::unsetField_id);
    this.fields = fields(elements.get(0), List.of());
  }

  List<NestedField> fields() {
    return fields;
  }

  List<SchemaElement> elements() {
    return elements;
  }

  private List<NestedField> fields(SchemaElement group, List<String> path) {
    List<NestedField> children = new ArrayList<>();
    for (int child = 0; child < group.getNum_children(); child++) {
      children.add(field(path, elements.get(next).getName()));
    }
    return children;
  }

  private NestedField field(List<String> parent, String name) {
    List<String> path = Stream.concat(parent.stream(), Stream.of(name)).toList();
    SchemaElement element = elements.get(next++);
    if (element.getRepetition_type() == FieldRepetitionType.REPEATED) {
      throw refused(path, "a list of an old layout");
    }
    element.setField_id(ids.applyAsInt(path));
    return NestedField.optional(
        element.getField_id(),
        name,
        element.isSetType() && element.getNum_children() == 0
            ? primitive(element, path)
            : nested(element, path));
  }

  private Type nested(SchemaElement group, List<String> path) {
    LogicalType logical = group.getLogicalType();
    boolean list =
        group.getConverted_type() == ConvertedType.LIST || (logical != null && logical.isSetLIST());
    boolean map =
        group.getConverted_type() == ConvertedType.MAP || (logical != null && logical.isSetMAP());
    if (!list && !map) {
      if (logical != null || group.isSetConverted_type() || group.getNum_children() == 0) {
        throw refused(path, "a group that is no struct, list or map");
      }
      return Types.StructType.of(fields(group, path));
    }
    SchemaElement entries = elements.get(next++);
    if (group.getNum_children() != 1
        || entries.getRepetition_type() != FieldRepetitionType.REPEATED
        || entries.getNum_children() != (list ? 1 : 2)
        || entries.getName().matches("array|.*_tuple")) {
      throw refused(path, "a list or map of an old layout");
    }
    NestedField first = field(path, list ? "element" : "key");
    if (list) {
      return Types.ListType.ofOptional(first.fieldId(), first.type());
    }
    NestedField value = field(path, "value");
    return Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type());
  }

  private Type primitive(SchemaElement element, List<String> path) {
    String name = ValueType.of(element).name();
    LogicalType logical = element.getLogicalType();
    boolean variable = element.getType() == org.apache.parquet.format.Type.BYTE_ARRAY;
    if (logical != null && logical.isSetUNKNOWN()) {
      throw refused(path, "the null type");
    } else if (name.startsWith("decimal")
        && !variable
        && Integer.parseInt(name.replaceAll("^\\D*|,.*", "")) <= MAX_DECIMAL_DIGITS) {
      return Types.fromPrimitiveString(name);
    }
    return switch (name) {
      case "boolean", "float", "double", "date", "uuid" -> Types.fromPrimitiveString(name);
      case "int32" -> Types.IntegerType.get();
      case "int64" -> Types.LongType.get();
      case "time(us)" -> Types.TimeType.get();
      case "timestamp(us)" ->
          logical == null || logical.getTIMESTAMP().isIsAdjustedToUTC()
              ? Types.TimestampType.withZone()
              : Types.TimestampType.withoutZone();
      case "string" -> {
        // Enums and JSON are text too, but not all of Iceberg's readers know that.
        element
            .setLogicalType(LogicalType.STRING(new StringType()))
            .setConverted_type(ConvertedType.UTF8);
        yield Types.StringType.get();
      }
      case "binary" -> {
        element.unsetLogicalType();
        element.unsetConverted_type();
        yield variable
            ? Types.BinaryType.get()
            : Types.FixedType.ofLength(element.getType_length());
      }
      default ->
          throw refused(
              path, name.startsWith("decimal") && variable ? name + " of varying length" : name);
    };
  }

  private InlayException refused(List<String> path, String type) {
    return InlayException.refused(
        file
            + " stores "
            + String.join(".", path)
            + " as "
            + type
            + ", which an Iceberg table cannot hold as it is. Convert the column first, or use --output-format parquet.");
  }
}
