package dev.inlay.table.delta;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ValueType;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The fields of a Delta schema, with the names that files and the log know them by. */
final class Columns {
  /**
   * A field, or a list's element, or a map's key or value.
   *
   * @param id its column mapping id, or {@link Column#BY_NAME}
   */
  record Field(
      String name,
      String physical,
      int id,
      DataType type,
      boolean nullable,
      List<Field> children) {}

  /**
   * A field without children.
   *
   * @param element how it is stored; null for a variant or another type without one plain form
   */
  record Leaf(Column column, List<String> physical, @Nullable SchemaElement element) {}

  private final boolean mapped;
  private final List<Field> fields;
  private final Map<List<String>, Leaf> leaves = new LinkedHashMap<>();
  private final List<Leaf> partitions;

  Columns(StructType schema, List<String> partitionNames, boolean mapped) {
    this.mapped = mapped;
    this.fields = children(schema);
    fields.forEach(field -> addLeaves(field, List.of(), List.of(), false));
    this.partitions =
        partitionNames.stream()
            .flatMap(
                name ->
                    leaves.values().stream()
                        .filter(leaf -> leaf.physical.size() == 1)
                        .filter(leaf -> leaf.column.name().equalsIgnoreCase(name)))
            .toList();
  }

  private List<Field> children(DataType type) {
    if (type instanceof StructType struct) {
      return struct.fields().stream().map(this::field).toList();
    } else if (type instanceof ArrayType list) {
      return List.of(part("element", list.getElementType(), list.containsNull()));
    } else if (type instanceof MapType map) {
      return List.of(
          part("key", map.getKeyType(), false),
          part("value", map.getValueType(), map.isValueContainsNull()));
    }
    return List.of();
  }

  private Field field(StructField field) {
    String physical = field.getName();
    int id = Column.BY_NAME;
    if (mapped) {
      if (!(field.getMetadata().get("delta.columnMapping.physicalName") instanceof String name
          && field.getMetadata().get("delta.columnMapping.id") instanceof Number number)) {
        throw InlayException.refused(
            "The table maps its columns, but "
                + physical
                + " has no physical name or id. Repair its schema.");
      }
      physical = name;
      id = number.intValue();
    }
    DataType type = field.getDataType();
    return new Field(field.getName(), physical, id, type, field.isNullable(), children(type));
  }

  private Field part(String name, DataType type, boolean nullable) {
    return new Field(name, name, Column.BY_NAME, type, nullable, children(type));
  }

  private void addLeaves(Field field, List<String> parent, List<String> stored, boolean repeated) {
    List<String> path = append(parent, field.name);
    List<String> physical = append(stored, field.physical);
    if (field.children.isEmpty() && !(field.type instanceof StructType)) {
      SchemaElement element = ParquetTypes.of(field.type);
      String name = field.type.toString();
      ValueType type =
          element == null ? new ValueType(name, KeyOrder.NONE, name) : ValueType.of(element);
      leaves.put(path, new Leaf(new Column(path, field.id, type, repeated), physical, element));
    }
    for (Field child : field.children) {
      addLeaves(child, path, physical, repeated || !(field.type instanceof StructType));
    }
  }

  static List<String> append(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  List<Field> fields() {
    return fields;
  }

  Collection<Leaf> leaves() {
    return leaves.values();
  }

  List<Column> all() {
    return leaves().stream().map(Leaf::column).toList();
  }

  List<Leaf> partitions() {
    return partitions;
  }

  /** The partition column that a top-level field is, if any. */
  @Nullable Leaf partition(String name) {
    Leaf leaf = leaves.get(List.of(name));
    return leaf != null && partitions.contains(leaf) ? leaf : null;
  }

  @Nullable Leaf find(Column column) {
    return leaves.get(column.path());
  }

  /**
   * Whether a later schema only renames these columns and adds new ones. One with an id up to
   * {@code lastId} is not new: a RESTORE brought it back, and old files hold its values.
   */
  boolean areExtendedBy(Columns later, int lastId) {
    Map<List<String>, Leaf> added = new HashMap<>();
    later.leaves().forEach(leaf -> added.put(leaf.physical, leaf));
    for (Leaf leaf : leaves()) {
      Leaf same = added.remove(leaf.physical);
      if (same == null || !Objects.equals(same.element, leaf.element)) {
        return false;
      }
    }
    Set<Integer> ids = ids(later.fields).collect(Collectors.toCollection(HashSet::new));
    ids(fields).forEach(ids::remove);
    return ids.stream().allMatch(id -> id == Column.BY_NAME || id > lastId)
        && partitions.stream()
            .map(Leaf::physical)
            .toList()
            .equals(later.partitions.stream().map(Leaf::physical).toList());
  }

  private static Stream<Integer> ids(List<Field> fields) {
    return fields.stream()
        .flatMap(field -> Stream.concat(Stream.of(field.id), ids(field.children)));
  }
}
