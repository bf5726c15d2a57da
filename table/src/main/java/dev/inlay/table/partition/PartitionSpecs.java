package dev.inlay.table.partition;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a partitioning as Spark, Trino and Iceberg write it, such as {@code days(ts), bucket(16,
 * id), region}.
 */
public final class PartitionSpecs {
  private static final String NAME = "(\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|[^,()\"`]++)";
  private static final String WIDTH = "0*([1-9]\\d{0,8})";
  private static final Pattern FIELD =
      Pattern.compile(
          "\\G\\s*+(?:(identity|year|month|day|hour|bucket|truncate)s?(?:\\["
              + WIDTH
              + "])?\\s*+\\(\\s*+(?:"
              + WIDTH
              + "\\s*+,\\s*+)?"
              + NAME
              + "\\s*+(?:,\\s*+"
              + WIDTH
              + "\\s*+)?\\)|"
              + NAME
              + ")\\s*+(?:,|\\z)",
          Pattern.CASE_INSENSITIVE);

  /** A field whose column is not looked up yet. */
  public record Named(String column, PartitionField.Kind kind, int width) {}

  private PartitionSpecs() {}

  public static List<Named> parse(String spec) {
    List<Named> fields = new ArrayList<>();
    Matcher field = FIELD.matcher(spec);
    for (int at = 0; at < spec.stripTrailing().length(); at = field.end()) {
      if (!field.find()) {
        throw malformed(spec);
      }
      PartitionField.Kind kind =
          field.group(1) == null
              ? PartitionField.Kind.IDENTITY
              : PartitionField.Kind.valueOf(field.group(1).toUpperCase(Locale.ROOT));
      List<String> widths =
          Stream.of(field.group(2), field.group(3), field.group(5))
              .filter(Objects::nonNull)
              .toList();
      if (widths.size() != (kind == PartitionField.Kind.IDENTITY || kind.isTime() ? 0 : 1)) {
        throw malformed(spec);
      }
      fields.add(
          new Named(
              unquote(field.group(field.group(1) == null ? 6 : 4)),
              kind,
              widths.isEmpty() ? 0 : Integer.parseInt(widths.get(0))));
    }
    return fields;
  }

  /** Throws REFUSED unless the fields make a partitioning that the target can take. */
  public static List<PartitionField> bind(
      List<Named> named, Function<String, Column> columns, PartitionTarget target) {
    List<PartitionField> fields =
        named.stream()
            .map(field -> new PartitionField(columns.apply(field.column), field.kind, field.width))
            .toList();
    Set<Column> seen = new HashSet<>();
    for (PartitionField field : fields) {
      String objection =
          seen.add(field.column())
              ? objection(field, target)
              : "it names "
                  + field.column().name()
                  + " twice, where the finer field implies the other";
      if (objection != null) {
        throw InlayException.refused(
            "Cannot partition by " + field + ": " + objection + ". Change --partition-by.");
      }
    }
    return fields;
  }

  /** Why a target cannot be partitioned by a field, or null if it can. */
  public static @Nullable String objection(PartitionField field, PartitionTarget target) {
    String objection = field.objection();
    return objection != null ? objection : target.objection(field);
  }

  private static String unquote(String name) {
    String quote = name.substring(0, 1);
    return quote.equals("\"") || quote.equals("`")
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name.strip();
  }

  private static InlayException malformed(String spec) {
    return InlayException.refused(
        "--partition-by cannot be '"
            + spec
            + "'. Give auto, or fields between commas, such as region, day(ts), bucket(16, id) or truncate(4, code). Times also take year, month and hour.");
  }
}
