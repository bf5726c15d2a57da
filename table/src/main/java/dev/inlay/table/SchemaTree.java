package dev.inlay.table;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** A field of a Parquet schema with its children. */
public record SchemaTree(SchemaElement element, List<SchemaTree> children) {
  public static SchemaTree of(ParquetSchema schema) {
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
  public List<List<SchemaElement>> routes() {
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

  /** The usual names of the parts of this field, if it is a standard list or map. */
  public List<String> partNames() {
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

  public boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }
}
