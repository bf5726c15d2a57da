package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.InlayException;
import dev.inlay.table.Projection;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Value;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The partition values of a file.
 *
 * @param texts as the log has them, by physical column name
 */
record Partition(Columns columns, Map<String, @Nullable String> texts) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x1f%/=:]|^_(?=_HIVE)");

  /** Like a Hive folder, and different for any two spellings. */
  String name() {
    return columns.partitions().stream()
        .map(
            leaf -> {
              String text = texts.get(leaf.physical().get(0));
              return escape(leaf.column().name()) + "=" + (text == null ? NULL : escape(text));
            })
        .collect(Collectors.joining("/"));
  }

  private static String escape(String text) {
    return SPECIAL
        .matcher(text)
        .replaceAll(
            found ->
                "%" + HexFormat.of().withUpperCase().toHexDigits((byte) found.group().charAt(0)));
  }

  /** The protocol takes an empty text for null. */
  private @Nullable String text(Columns.Leaf leaf) {
    String text = texts.get(leaf.physical().get(0));
    return text == null || text.isEmpty() ? null : text;
  }

  ColumnStatistics statistics(Columns.Leaf leaf) {
    String text = text(leaf);
    Value value = text == null ? null : Scalars.value(leaf, text);
    return text == null ? ColumnStatistics.ALL_NULL : ColumnStatistics.between(value, value);
  }

  /** As SQL. Empty for a timestamp, whose literals depend on the session. */
  Optional<String> literal(Columns.Leaf leaf) {
    String text = text(leaf);
    String type = leaf.column().type().name();
    if (text != null
        && (Scalars.value(leaf, text) == null || type.matches("timestamp.*|float|double"))) {
      return Optional.empty();
    }
    boolean date = text != null && type.equals("date");
    return TableStatistics.literal(text, date || type.equals("string"))
        .map(literal -> date ? "DATE " + literal : literal);
  }

  /** The value to write into a copy's files. Throws REFUSED if readers may disagree on it. */
  Projection.Constant constant(Columns.Leaf leaf, boolean legacyCalendar) {
    String text = text(leaf);
    if (text == null) {
      return new Projection.Constant(null);
    }
    byte[] plain = Scalars.plain(leaf, text);
    Value value = Scalars.value(leaf, text);
    if (plain == null
        || (ParquetTypes.isInstant(requireNonNull(leaf.element())) && !Scalars.hasZone(text))
        || (legacyCalendar && value != null && Scalars.isAncient(leaf.column().type(), value))) {
      throw InlayException.refused(
          "The partition "
              + name()
              + " cannot be copied exactly, since the value of "
              + leaf.column().name()
              + " depends on the reader, its time zone or its calendar. Optimize the table in place instead.");
    }
    return new Projection.Constant(ByteBuffer.wrap(plain));
  }
}
