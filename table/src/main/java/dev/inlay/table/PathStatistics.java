package dev.inlay.table;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a table whose partitions are named {@code column=value/...}. As in Spark, a
 * partition column is an integer or a date if all its values are, and otherwise text.
 */
final class PathStatistics implements TableStatistics {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}");
  private static final ValueType INTEGERS = new ValueType("int64", KeyOrder.SIGNED, "integer");
  private static final ValueType DATES = new ValueType("date", KeyOrder.SIGNED, "date");
  private static final ValueType TEXTS = new ValueType("string", KeyOrder.BYTES, "bytes");

  private final Map<String, Map<String, String>> values = new HashMap<>();
  private final Map<Column, Integer> bounded = new HashMap<>();
  private final List<Column> columns;
  private final List<Column> partitionColumns = new ArrayList<>();

  PathStatistics(Snapshot snapshot) {
    snapshot
        .files()
        .forEach(file -> values.computeIfAbsent(file.partition(), partition -> parse(file.path())));
    snapshot.boundedColumns().forEach(column -> bounded.put(column, bounded.size()));
    columns = new ArrayList<>(snapshot.columns());
    for (String name : snapshot.partitionColumns()) {
      Column stored =
          columns.stream()
              .filter(column -> column.name().equalsIgnoreCase(name))
              .findFirst()
              .orElse(null);
      Column column =
          stored != null ? stored : new Column(List.of(name), Column.BY_NAME, infer(name), false);
      if (stored == null) {
        columns.add(column);
      }
      partitionColumns.add(column);
    }
  }

  private static Map<String, String> parse(String path) {
    Map<String, String> pairs = new HashMap<>();
    for (String name : path.substring(0, Math.max(0, path.lastIndexOf('/'))).split("/", -1)) {
      int equals = name.indexOf('=');
      if (equals > 0) {
        pairs.put(
            unescape(name.substring(0, equals)).toLowerCase(Locale.ROOT),
            unescape(name.substring(equals + 1)));
      }
    }
    return pairs;
  }

  private static String unescape(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      return text;
    }
  }

  private ValueType infer(String name) {
    List<String> texts =
        values.values().stream()
            .map(pairs -> pairs.getOrDefault(name.toLowerCase(Locale.ROOT), NULL))
            .filter(text -> !text.equals(NULL))
            .toList();
    return Stream.of(INTEGERS, DATES)
        .filter(type -> texts.stream().allMatch(text -> value(text, type) != null))
        .findFirst()
        .orElse(TEXTS);
  }

  private static @Nullable Value value(String text, ValueType type) {
    if (type.domain().equals(INTEGERS.domain())) {
      return INTEGER.matcher(text).matches() ? Value.of(Long.parseLong(text)) : null;
    }
    try {
      return type.equals(DATES)
          ? Value.of(LocalDate.parse(text).toEpochDay())
          : type.equals(TEXTS) ? Value.of(text.getBytes(StandardCharsets.UTF_8)) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private @Nullable String text(DataFile file, Column column) {
    return partitionColumns.contains(column)
        ? values
            .getOrDefault(file.partition(), Map.of())
            .get(column.name().toLowerCase(Locale.ROOT))
        : null;
  }

  @Override
  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  @Override
  public List<Column> partitionColumns() {
    return Collections.unmodifiableList(partitionColumns);
  }

  @Override
  public ColumnStatistics partition(DataFile file, Column column) {
    String text = text(file, column);
    Value value = text == null ? null : value(text, column.type());
    return NULL.equals(text) ? ColumnStatistics.ALL_NULL : ColumnStatistics.between(value, value);
  }

  /** {@code month=01} is text to some engines and a number to others; {@code '01'} suits both. */
  @Override
  public Optional<String> partitionLiteral(DataFile file, Column column) {
    String text = text(file, column);
    if (text == null) {
      return Optional.empty();
    }
    Value number = column.type().domain().equals(INTEGERS.domain()) ? value(text, INTEGERS) : null;
    boolean plain = number != null && Long.toString(number.number()).equals(text);
    return column.type().equals(DATES) && !text.equals(NULL)
        ? TableStatistics.literal(text, true).map(literal -> "DATE " + literal)
        : TableStatistics.literal(text.equals(NULL) ? null : text, !plain);
  }

  @Override
  public ColumnStatistics file(DataFile file, Column column) {
    Integer at = bounded.get(column);
    return partitionColumns.contains(column)
        ? partition(file, column)
        : at == null ? ColumnStatistics.UNKNOWN : ColumnStatistics.of(file.bounds().get(at));
  }
}
