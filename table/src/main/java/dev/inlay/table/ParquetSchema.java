package dev.inlay.table;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The schema of one Parquet file, with the footer bytes it came from so that a rewrite can keep it
 * exactly.
 */
public final class ParquetSchema {
  /** Levels are held in bytes, and the walk over the schema recurses. */
  public static final int MAX_DEPTH = 120;

  /** A primitive column; {@code index} is its place among a row group's chunks. */
  public record Leaf(
      int index,
      List<String> path,
      SchemaElement element,
      ValueType type,
      int maxRepetition,
      int maxDefinition) {
    public String name() {
      return String.join(".", path);
    }
  }

  private final List<SchemaElement> elements;
  private final byte[] serialized;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Map<List<String>, Leaf> byPath = new HashMap<>();
  private final Map<Integer, Leaf> byFieldId = new HashMap<>();
  private final String signature;
  private @Nullable Map<List<String>, Integer> positions;

  ParquetSchema(String file, List<SchemaElement> elements, byte[] serialized) {
    this.elements = elements;
    this.serialized = serialized;
    Iterator<SchemaElement> rest = elements.iterator();
    addChildren(file, rest.next(), rest, List.of(), 0, 0);
    signature = elements.stream().skip(1).map(this::describe).collect(Collectors.joining(";"));
  }

  /** A schema that no footer holds yet. Errors name {@code file}. */
  public static ParquetSchema of(String file, List<SchemaElement> elements) {
    try {
      ByteArrayOutputStream footer = new ByteArrayOutputStream();
      Util.writeFileMetaData(new FileMetaData(1, elements, 0, List.of()), footer);
      return new ParquetSchema(file, elements, FooterBytes.schema(footer.toByteArray()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An edited copy, which is refused if printing it would lose an annotation. */
  public ParquetSchema withElements(String file, List<SchemaElement> edited) {
    if (edited.equals(elements)) {
      return this;
    } else if (elements.stream()
        .anyMatch(element -> element.isSetLogicalType() && !element.getLogicalType().isSet())) {
      throw InlayException.refused(
          file
              + " has a column type that Inlay does not know. Rewrite it with the engine that wrote it.");
    }
    return of(file, edited);
  }

  /**
   * The same schema, for a table whose columns neither names nor field ids find.
   *
   * @param positions the index of each column's leaf, by the column's path
   */
  public ParquetSchema locating(Map<List<String>, Integer> positions) {
    ParquetSchema copy = new ParquetSchema("The table", elements, serialized);
    copy.positions = positions;
    return copy;
  }

  public List<SchemaElement> elements() {
    return elements;
  }

  /**
   * The Thrift encoding of {@link #elements}, including annotations that this version does not
   * know.
   */
  public byte[] serialized() {
    return serialized;
  }

  public List<Leaf> leaves() {
    return leaves;
  }

  /** Equal for schemas that every reader takes for the same, whichever writer spelled them. */
  public String signature() {
    return signature;
  }

  /** The leaf that stores a table's column, or null if this file lacks it. */
  public @Nullable Leaf find(Column column) {
    if (positions != null) {
      Integer index = positions.get(column.path());
      return index == null ? null : leaves.get(index);
    }
    return column.fieldId() == Column.BY_NAME
        ? byPath.get(column.path())
        : byFieldId.get(column.fieldId());
  }

  public @Nullable Leaf find(int fieldId) {
    return byFieldId.get(fieldId);
  }

  private void addChildren(
      String file,
      SchemaElement group,
      Iterator<SchemaElement> rest,
      List<String> parent,
      int repetition,
      int definition) {
    if (parent.size() >= MAX_DEPTH) {
      throw InlayException.refused(
          file
              + " nests fields more than "
              + MAX_DEPTH
              + " deep, which is Inlay's limit. Flatten column "
              + parent.get(0)
              + ".");
    }
    for (int child = 0; child < group.getNum_children(); child++) {
      SchemaElement element = rest.next();
      List<String> path = Stream.concat(parent.stream(), Stream.of(element.getName())).toList();
      int maxRepetition =
          repetition + (element.getRepetition_type() == FieldRepetitionType.REPEATED ? 1 : 0);
      int maxDefinition =
          definition + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
      if (element.isSetType() && element.getNum_children() == 0) {
        Leaf leaf =
            new Leaf(
                leaves.size(), path, element, ValueType.of(element), maxRepetition, maxDefinition);
        leaves.add(leaf);
        byPath.put(path, leaf);
        if (element.isSetField_id()) {
          byFieldId.put(element.getField_id(), leaf);
        }
      } else {
        addChildren(file, element, rest, path, maxRepetition, maxDefinition);
      }
    }
  }

  private String describe(SchemaElement element) {
    boolean fixed = element.getType() == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
    return element.getName().length()
        + ":"
        + element.getName()
        + " "
        + element.getRepetition_type()
        + " "
        + element.getType()
        + " "
        + (fixed ? element.getType_length() : element.getNum_children())
        + " "
        + (element.isSetField_id() ? element.getField_id() : "")
        + " "
        + annotation(element);
  }

  /**
   * Old and new spellings are equated only where they mean the same to all readers; timestamps do
   * not.
   */
  private String annotation(SchemaElement element) {
    LogicalType logical = element.getLogicalType();
    if (logical != null && !logical.isSet()) {
      return HexFormat.of().formatHex(serialized);
    }
    ConvertedType converted = element.getConverted_type();
    return converted == null
        ? Objects.toString(logical, "")
        : switch (converted) {
          case INT_32, INT_64 -> "";
          case UTF8, DATE, LIST, MAP, INT_8, INT_16, UINT_8, UINT_16, UINT_32, UINT_64 ->
              converted.name();
          case DECIMAL -> "DECIMAL " + element.getPrecision() + " " + element.getScale();
          default -> converted + " " + logical;
        };
  }
}
