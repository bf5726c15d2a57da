package dev.inlay.table.partition;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition of a new partitioning: a value, or null, for each of its fields. */
public record NewPartition(List<PartitionField> fields, List<@Nullable Object> values) {
  static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Hive's readers take each escape for one character, so only ASCII is escaped. */
  private static final Pattern SPECIAL = Pattern.compile("[\\p{ASCII}&&[^\\w.-]]");

  /** Its Hive-style folders inside a parent, which may be empty. */
  public String directoryIn(String parent) {
    return Stream.concat(
            Stream.of(parent).filter(name -> !name.isEmpty()),
            IntStream.range(0, fields.size()).mapToObj(this::folder))
        .collect(Collectors.joining("/"));
  }

  String folder(int field) {
    Object value = values.get(field);
    return escape(fields.get(field).name())
        + "="
        + (value == null ? NULL : escape(fields.get(field).text(value)));
  }

  private static String escape(String text) {
    return SPECIAL
        .matcher(text)
        .replaceAll(
            found ->
                "%" + HexFormat.of().withUpperCase().toHexDigits((byte) found.group().charAt(0)));
  }
}
