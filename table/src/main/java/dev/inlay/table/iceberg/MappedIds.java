package dev.inlay.table.iceberg;

import dev.inlay.table.ParquetSchema;
import dev.inlay.table.SchemaTree;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Gives the fields of an imported file the ids that a name mapping has for them. */
final class MappedIds {
  private MappedIds() {}

  static ParquetSchema of(String file, ParquetSchema schema, NameMapping mapping) {
    List<SchemaElement> elements = new ArrayList<>(schema.elements().subList(0, 1));
    for (SchemaTree field : SchemaTree.of(schema).children()) {
      add(field, field.element().getName(), mapping.asMappedFields(), elements);
    }
    return schema.withElements(file, elements);
  }

  private static void add(
      SchemaTree field,
      String name,
      @Nullable MappedFields siblings,
      List<SchemaElement> elements) {
    // The older two-level lists get no ids, which keeps their file from being rewritten.
    Integer id = siblings == null || field.isRepeated() ? null : siblings.id(name);
    MappedField mapped = siblings == null || id == null ? null : siblings.field(id);
    MappedFields nested = mapped == null ? null : mapped.nestedMapping();
    elements.add(id == null ? field.element() : field.element().deepCopy().setField_id(id));
    List<String> parts = field.partNames();
    if (parts.isEmpty()) {
      field.children().forEach(child -> add(child, child.element().getName(), nested, elements));
    } else {
      SchemaTree entries = field.children().get(0);
      elements.add(entries.element());
      for (int part = 0; part < parts.size(); part++) {
        add(entries.children().get(part), parts.get(part), nested, elements);
      }
    }
  }
}
