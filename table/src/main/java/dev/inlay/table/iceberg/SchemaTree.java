package dev.inlay.table.iceberg;

import dev.inlay.table.ParquetSchema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A field of a Parquet schema with its children. */
record SchemaTree(SchemaElement element, List<SchemaTree> children) {
  static SchemaTree of(ParquetSchema schema) {
    return next(schema.elements().iterator());
  }

  private static SchemaTree next(Iterator<SchemaElement> rest) {
    SchemaElement element = rest.next();
    List<SchemaTree> children = new ArrayList<>();
    while (children.size() < element.getNum_children()) {
      children.add(next(rest));
    }
    return new SchemaTree(element, children);
  }

  /**
   * For each leaf below this field in order, the elements from a child of this field down to it.
   */
  List<List<SchemaElement>> routes() {
    List<List<SchemaElement>> routes = new ArrayList<>();
    for (SchemaTree child : children) {
      if (child.children.isEmpty() && child.element.isSetType()) {
        routes.add(List.of(child.element));
      }
      child
          .routes()
          .forEach(
              rest -> routes.add(Stream.concat(Stream.of(child.element), rest.stream()).toList()));
    }
    return routes;
  }

  /** The schema of an imported file, with the ids that a name mapping gives its fields. */
  static ParquetSchema withIds(String file, ParquetSchema schema, NameMapping mapping) {
    List<SchemaElement> elements = new ArrayList<>(schema.elements().subList(0, 1));
    of(schema)
        .children
        .forEach(
            child -> child.addWithIds(child.element.getName(), mapping.asMappedFields(), elements));
    return schema.withElements(file, elements);
  }

  private void addWithIds(
      String name, @Nullable MappedFields siblings, List<SchemaElement> elements) {
    // The older two-level lists get no ids, which keeps their file from being rewritten.
    Integer id = siblings == null || isRepeated() ? null : siblings.id(name);
    MappedField mapped = siblings == null || id == null ? null : siblings.field(id);
    MappedFields nested = mapped == null ? null : mapped.nestedMapping();
    elements.add(id == null ? element : element.deepCopy().setField_id(id));
    List<String> parts = partNames();
    if (parts.isEmpty()) {
      children.forEach(child -> child.addWithIds(child.element.getName(), nested, elements));
    } else {
      elements.add(children.get(0).element);
      for (int part = 0; part < parts.size(); part++) {
        children.get(0).children.get(part).addWithIds(parts.get(part), nested, elements);
      }
    }
  }

  /** What a mapping calls the parts of this field, if it is a standard list or map. */
  private List<String> partNames() {
    if (children.size() != 1 || !children.get(0).isRepeated()) {
      return List.of();
    }
    SchemaTree entries = children.get(0);
    String name = entries.element.getName();
    boolean list =
        element.getConverted_type() == ConvertedType.LIST
            && !name.equals("array")
            && !name.equals(element.getName() + "_tuple");
    return list && entries.children.size() == 1
        ? List.of("element")
        : element.getConverted_type() == ConvertedType.MAP && entries.children.size() == 2
            ? List.of("key", "value")
            : List.of();
  }

  private boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }
}
