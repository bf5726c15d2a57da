package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import dev.inlay.table.SchemaTree;
import dev.inlay.table.ValueType;
import dev.inlay.table.delta.Columns.Field;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Matches one Parquet schema to the table's, and builds the schema in which such files are written
 * anew: the table's fields in its order, each with the levels that the file gives it, and in the
 * table's type where the values convert exactly. Files of all ages and writers thus mostly merge.
 */
final class FileLayout {
  /** What the new files are for. */
  enum Purpose {
    /** The table itself: physical names, and no partition columns. */
    IN_PLACE,
    /** Readers that know nothing of the log: today's names, and the partition columns too. */
    COPY
  }

  private final String file;
  private final Version version;
  private final Purpose purpose;
  private final boolean convertsInt96;
  private final IdentityHashMap<SchemaElement, ParquetSchema.Leaf> storedLeaves =
      new IdentityHashMap<>();
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Projection.Source> sources = new ArrayList<>();
  private final Map<List<String>, Integer> oldPositions = new HashMap<>();
  private final Map<List<String>, Integer> newPositions = new HashMap<>();
  private final ParquetSchema stored;
  private final ParquetSchema written;

  /** Errors name {@code file}. Throws REFUSED if it cannot be written exactly. */
  FileLayout(
      String file, ParquetSchema schema, Version version, Purpose purpose, boolean convertsInt96) {
    this.file = file;
    this.version = version;
    this.purpose = purpose;
    this.convertsInt96 = convertsInt96;
    schema.leaves().forEach(leaf -> storedLeaves.put(leaf.element(), leaf));
    SchemaTree root = SchemaTree.of(schema);
    if (version.mapping().equals("id")
        && root.children().stream().noneMatch(child -> child.element().isSetField_id())) {
      throw refused("has no field ids, by which this table finds its columns");
    }

    SchemaElement top = new SchemaElement("schema");
    elements.add(top);
    int count = 0;
    Siblings siblings = new Siblings(root);
    for (Field field : version.columns().fields()) {
      count += addTopLevel(field, siblings.find(field)) ? 1 : 0;
    }
    for (String name : purpose == Purpose.COPY ? List.<String>of() : version.rowTrackingColumns()) {
      addRowTracking(name, schema);
      count++;
    }
    top.setNum_children(count);
    this.stored = schema.locating(oldPositions);
    this.written = schema.withElements(file, elements).locating(newPositions);
  }

  /** The file's own schema, in which the table's columns can be found. */
  ParquetSchema stored() {
    return stored;
  }

  ParquetSchema written() {
    return written;
  }

  /** Partition columns and row tracking's last two are left for each file to fill in. */
  List<Projection.Source> sources() {
    return sources;
  }

  private boolean addTopLevel(Field field, @Nullable SchemaTree found) {
    boolean partition = version.columns().partition(field.name()) != null;
    if (partition && purpose == Purpose.IN_PLACE) {
      return false;
    } else if (found != null && !partition) {
      int at = elements.size();
      addStored(field, found, List.of());
      if (field.nullable() && found.children().isEmpty()) {
        elements.get(at).setRepetition_type(FieldRepetitionType.OPTIONAL);
      }
    } else if (isPlain(field)) {
      addAbsent(field, List.of(), FieldRepetitionType.OPTIONAL);
    } else {
      refuseCopy("lacks " + field.name());
      return false;
    }
    return true;
  }

  private void addRowTracking(String name, ParquetSchema schema) {
    ParquetSchema.Leaf old =
        schema.leaves().stream()
            .filter(leaf -> leaf.path().equals(List.of(name)))
            .findFirst()
            .orElse(null);
    if (old != null && (old.element().getType() != Type.INT64 || old.maxRepetition() > 0)) {
      throw refused("stores row tracking's " + name + " in another type than a long");
    }
    elements.add(
        new SchemaElement(name)
            .setType(Type.INT64)
            .setRepetition_type(FieldRepetitionType.OPTIONAL));
    sources.add(new Projection.Inherited(old, 0, 0));
  }

  private void addStored(Field field, SchemaTree found, List<String> parent) {
    List<String> path = Columns.append(parent, field.name());
    ParquetSchema.Leaf leaf = storedLeaves.get(found.element());
    SchemaElement wanted = ParquetTypes.of(field.type());
    boolean collection = field.type() instanceof ArrayType || field.type() instanceof MapType;
    if ((leaf == null) != (wanted == null)
        || (found.isRepeated() && !field.physical().equals("element"))
        || (collection
            && (found.children().size() != 1 || !found.children().get(0).isRepeated()))) {
      throw refused(
          "stores " + String.join(".", path) + " in another shape than the table's schema has");
    } else if (leaf != null) {
      addLeaf(field, leaf, requireNonNull(wanted), path);
      return;
    }
    SchemaElement group = named(field, found.element().deepCopy());
    elements.add(group);
    if (field.type() instanceof StructType) {
      group.setNum_children(addFields(field, found, path));
    } else if (collection) {
      addEntries(field, found, path);
    } else {
      found.children().forEach(this::addVerbatim);
    }
  }

  private void addLeaf(
      Field field, ParquetSchema.Leaf leaf, SchemaElement wanted, List<String> path) {
    ValueType type = ValueType.of(wanted);
    boolean converts =
        leaf.element().getType() == Type.INT96
            ? convertsInt96 && ParquetTypes.isTimestamp(wanted)
            : leaf.type().domain().equals(type.domain())
                && leaf.type().order() != KeyOrder.UNSIGNED_32
                && Projection.Copy.fits(leaf, wanted);
    if (!converts) {
      refuseCopy(
          "stores "
              + String.join(".", path)
              + " as "
              + leaf.type().name()
              + " where the table has "
              + type.name());
    }
    SchemaElement element = converts ? wanted : leaf.element().deepCopy();
    elements.add(named(field, element.setRepetition_type(leaf.element().getRepetition_type())));
    oldPositions.put(path, leaf.index());
    newPositions.put(path, sources.size());
    sources.add(new Projection.Copy(leaf));
  }

  /** Returns their number. A field that the file lacks has no levels there, and stays absent. */
  private int addFields(Field struct, SchemaTree found, List<String> path) {
    int count = 0;
    Siblings siblings = new Siblings(found);
    for (Field field : struct.children()) {
      SchemaTree child = siblings.find(field);
      if (child != null) {
        addStored(field, child, path);
        count++;
      } else {
        refuseCopy("lacks " + String.join(".", Columns.append(path, field.name())));
      }
    }
    if (count == 0) {
      // Only the dropped fields still tell in which rows the struct is null.
      found.children().forEach(this::addVerbatim);
      return found.children().size();
    }
    return count;
  }

  private void addEntries(Field field, SchemaTree found, List<String> path) {
    SchemaTree entries = found.children().get(0);
    boolean list = field.type() instanceof ArrayType;
    if (list && found.partNames().isEmpty()) {
      // In the older two-level list the repeated field is the element, and its name may say so.
      int at = elements.size();
      addStored(field.children().get(0), entries, path);
      elements.get(at).setName("array");
      return;
    } else if (entries.children().size() != field.children().size()) {
      throw refused("stores " + String.join(".", path) + " as something that is no map");
    }
    elements.add(entries(field));
    for (int part = 0; part < field.children().size(); part++) {
      addStored(field.children().get(part), entries.children().get(part), path);
    }
  }

  private void addVerbatim(SchemaTree found) {
    elements.add(found.element());
    ParquetSchema.Leaf leaf = storedLeaves.get(found.element());
    if (leaf != null) {
      sources.add(new Projection.Copy(leaf));
    }
    found.children().forEach(this::addVerbatim);
  }

  private static boolean isPlain(Field field) {
    return field.children().isEmpty()
        ? ParquetTypes.of(field.type()) != null
        : field.children().stream().allMatch(FileLayout::isPlain);
  }

  /** In the form that writers give the field, so that this file merges with those that have it. */
  private void addAbsent(Field field, List<String> parent, FieldRepetitionType repetition) {
    List<String> path = Columns.append(parent, field.name());
    SchemaElement element =
        Objects.requireNonNullElseGet(ParquetTypes.of(field.type()), SchemaElement::new);
    elements.add(named(field, element.setRepetition_type(repetition)));
    if (field.children().isEmpty()) {
      newPositions.put(path, sources.size());
      sources.add(new Projection.Constant(null));
    } else if (field.type() instanceof StructType) {
      element.setNum_children(field.children().size());
    } else {
      boolean list = field.type() instanceof ArrayType;
      element
          .setNum_children(1)
          .setConverted_type(list ? ConvertedType.LIST : ConvertedType.MAP)
          .setLogicalType(
              list
                  ? LogicalType.LIST(new ListType())
                  : LogicalType.MAP(new org.apache.parquet.format.MapType()));
      elements.add(entries(field));
    }
    for (Field child : field.children()) {
      addAbsent(
          child,
          path,
          child.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    }
  }

  private static SchemaElement entries(Field collection) {
    return new SchemaElement(collection.type() instanceof ArrayType ? "list" : "key_value")
        .setRepetition_type(FieldRepetitionType.REPEATED)
        .setNum_children(collection.children().size());
  }

  private SchemaElement named(Field field, SchemaElement element) {
    element.unsetField_id();
    if (purpose == Purpose.IN_PLACE && field.id() != Column.BY_NAME) {
      element.setField_id(field.id());
    }
    return element.setName(purpose == Purpose.COPY ? field.name() : field.physical());
  }

  private void refuseCopy(String finding) {
    if (purpose == Purpose.COPY) {
      throw InlayException.refused(
          file
              + " "
              + finding
              + ", so a copy's readers would not see what the table's see. Optimize the table in place instead.");
    }
  }

  private InlayException refused(String finding) {
    return InlayException.refused(
        file + " " + finding + ". Rewrite it once with Delta's OPTIMIZE.");
  }

  /** Finds a struct's fields as Spark does: by id in that mode, else by name in any letter case. */
  private final class Siblings {
    private final boolean byId = version.mapping().equals("id");
    private final Map<String, List<SchemaTree>> fields;

    Siblings(SchemaTree struct) {
      fields =
          struct.children().stream()
              .filter(child -> !byId || child.element().isSetField_id())
              .collect(
                  Collectors.groupingBy(
                      child -> key(child.element().getName(), child.element().getField_id())));
    }

    private String key(String name, int id) {
      return byId ? Integer.toString(id) : name.toLowerCase(Locale.ROOT);
    }

    @Nullable SchemaTree find(Field field) {
      List<SchemaTree> found = fields.getOrDefault(key(field.physical(), field.id()), List.of());
      if (found.size() > 1) {
        throw refused("has several columns that could be " + field.name());
      }
      return found.isEmpty() ? null : found.get(0);
    }
  }
}
