package dev.inlay.stats.workload.source;

import dev.inlay.stats.workload.sql.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scans in Spark's physical plans, in the plain and in the formatted layout, as SQL. */
final class SparkPlans {
  private static final Pattern SCAN =
      Pattern.compile("(?:FileScan \\w+|Scan (?:parquet|orc|csv|json)|BatchScan) ?([^\\s\\[]*)");
  private static final Pattern LOCATION = Pattern.compile("Location: [^\\[]*\\[([^\\],]*)");
  private static final Pattern FILTERS =
      Pattern.compile(
          "(Pushed|Partition)Filters: \\[(.*?)(?:\\]?, [A-Z]\\w+: |\\] [A-Z]\\w+: |\\]?\\s*$)");
  private static final Pattern ICEBERG = Pattern.compile("\\[filters=(.*?)(?:, groupedBy=|\\]|$)");
  private static final Pattern PARTITION_TEST =
      Pattern.compile(
          "\\(([\\w.]+)#\\d+L? (=|<|<=|>|>=) ([^#()]*)\\)|([\\w.]+)#\\d+L? IN \\(([^#()]*)\\)");
  private static final Pattern CALL = Pattern.compile("(\\w+)\\((.*)\\)");
  private static final Map<String, String> OPERATORS =
      Map.of(
          "EqualTo",
          "=",
          "EqualNullSafe",
          "<=>",
          "GreaterThan",
          ">",
          "GreaterThanOrEqual",
          ">=",
          "LessThan",
          "<",
          "LessThanOrEqual",
          "<=");
  private static final int MAX_DEPTH = 40;

  /** Stands for a filter that Spark cut short or that is not known here, so that it is counted. */
  private static final String UNREADABLE = "unreadable_spark_filter";

  private SparkPlans() {}

  static boolean occursIn(String text) {
    return text.contains("PushedFilters: [") || text.contains(" [filters=");
  }

  static List<Entry> read(List<String> lines, IntFunction<String> place) {
    List<Entry> entries = new ArrayList<>();
    String table = Shape.ANY_TABLE;
    List<String> conditions = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      Matcher scan = SCAN.matcher(line);
      Matcher location = LOCATION.matcher(line);
      Matcher iceberg = ICEBERG.matcher(line);
      if (scan.find() && !scan.group(1).isEmpty() && !scan.group(1).startsWith("(")) {
        table =
            scan.group(1).contains("/")
                ? SqlText.quoted(scan.group(1))
                : SqlText.name(scan.group(1));
      }
      if (location.find() && table.equals(Shape.ANY_TABLE)) {
        table = SqlText.quoted(location.group(1));
      }
      boolean complete = iceberg.find();
      if (complete) {
        conditions.addAll(SqlText.split(iceberg.group(1), true));
      }
      Matcher filters = FILTERS.matcher(line);
      for (int from = 0; filters.find(from); from = filters.end(2)) {
        boolean pushed = filters.group(1).equals("Pushed");
        for (String filter : SqlText.split(filters.group(2), false)) {
          conditions.add(pushed ? pushed(filter.strip(), 0) : partition(filter.strip()));
        }
        complete |= pushed;
      }
      // The formatted layout leaves out PushedFilters where there are none.
      if (complete || (line.startsWith("ReadSchema: ") && !table.equals(Shape.ANY_TABLE))) {
        entries.add(Entry.of(SqlText.select("*", table, conditions), place.apply(at + 1)));
        complete = true;
      }
      if (complete || line.isBlank()) {
        table = Shape.ANY_TABLE;
        conditions.clear();
      }
    }
    return entries;
  }

  /** Values are written without quotes or types, so they become strings that the column casts. */
  private static String pushed(String filter, int depth) {
    Matcher call = CALL.matcher(filter.startsWith("*") ? filter.substring(1) : filter);
    if (depth > MAX_DEPTH || !call.matches()) {
      return UNREADABLE;
    }
    String name = call.group(1);
    String inside = call.group(2);
    int comma = inside.indexOf(',');
    String column = SqlText.name(comma < 0 ? inside : inside.substring(0, comma));
    String value = inside.substring(comma + 1);
    return switch (name) {
      case "And", "Or" ->
          SqlText.split(inside, false).stream()
              .map(part -> pushed(part.strip(), depth + 1))
              .collect(Collectors.joining(" " + name + " ", "(", ")"));
      case "Not" -> "NOT (" + pushed(inside, depth + 1) + ")";
      case "IsNull" -> column + " IS NULL";
      case "IsNotNull" -> column + " IS NOT NULL";
      case "In" -> column + " IN " + list(value.strip().replaceAll("^\\[|\\]$", ""));
      case "StringStartsWith" -> "startswith(" + column + ", " + SqlText.string(value) + ")";
      case "StringEndsWith", "StringContains" ->
          column + " LIKE " + SqlText.string("%" + value + (name.endsWith("With") ? "" : "%"));
      default ->
          OPERATORS.containsKey(name)
              ? column + " " + OPERATORS.get(name) + " " + SqlText.string(value)
              : UNREADABLE;
    };
  }

  private static String partition(String filter) {
    Matcher test = PARTITION_TEST.matcher(filter);
    if (!test.matches()) {
      return filter.matches("isn(ot)?n?ull\\([\\w.]+#\\d+L?\\)")
          ? filter.replaceAll("#\\d+L?", "")
          : UNREADABLE;
    }
    return test.group(1) != null
        ? SqlText.name(test.group(1)) + " " + test.group(2) + " " + SqlText.string(test.group(3))
        : SqlText.name(test.group(4)) + " IN " + list(test.group(5));
  }

  private static String list(String values) {
    return Stream.of(values.split(",", -1))
        .map(value -> value.equals("null") ? "NULL" : SqlText.string(value))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
