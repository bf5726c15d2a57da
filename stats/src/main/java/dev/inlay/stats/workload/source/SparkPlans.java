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
  private static final Pattern ICEBERG =
      Pattern.compile(
          "(?:\\[|, )filters=(.*?)(?:, (?:runtimeFilters|groupedBy)=|\\](?: RuntimeFilters|$)|$)");
  private static final Pattern SET =
      Pattern.compile(" INSET ([^#()]*?)(?=, (?:\\(|NOT |[\\w.]+[(#])|\\)| OR | AND |$)");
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

  private SparkPlans() {}

  static boolean occursIn(String text) {
    return text.contains("PushedFilters: [")
        || text.contains(" [filters=")
        || text.contains("IcebergScan(table=");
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
      boolean ofIceberg = iceberg.find();
      boolean complete = ofIceberg;
      if (ofIceberg) {
        SqlText.split(iceberg.group(1), true).forEach(filter -> conditions.add(filter.strip()));
      }
      Matcher filters = FILTERS.matcher(line);
      for (int from = 0; filters.find(from); from = filters.end(2)) {
        boolean pushed = filters.group(1).equals("Pushed");
        for (String filter :
            SqlText.split(pushed ? filters.group(2) : closeSets(filters.group(2)), false)) {
          conditions.add(pushed ? pushed(filter.strip(), 0) : partition(filter.strip(), 0));
        }
        complete |= pushed;
      }
      // The formatted layout leaves out PushedFilters where there are none.
      if (complete || (line.startsWith("ReadSchema: ") && !table.equals(Shape.ANY_TABLE))) {
        String sql = SqlText.select("*", table, conditions);
        entries.add(Entry.of(ofIceberg ? Shape.ICEBERG_PLAN + sql : sql, place.apply(at + 1)));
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
      return Shape.UNREADABLE;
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
              : Shape.UNREADABLE;
    };
  }

  /** Partition filters are Spark's own expressions, with every operation in parentheses. */
  private static String partition(String filter, int depth) {
    Matcher test = PARTITION_TEST.matcher(filter);
    if (test.matches()) {
      return test.group(1) != null
          ? SqlText.name(test.group(1)) + " " + test.group(2) + " " + SqlText.string(test.group(3))
          : SqlText.name(test.group(4)) + " IN " + list(test.group(5));
    } else if (filter.matches("isn(ot)?n?ull\\([\\w.]+#\\d+L?\\)")) {
      return filter.replaceAll("#\\d+L?", "");
    } else if (depth > MAX_DEPTH) {
      return Shape.UNREADABLE;
    } else if (filter.startsWith("NOT ")) {
      return "NOT (" + partition(filter.substring("NOT ".length()), depth + 1) + ")";
    }
    int open = 0;
    for (int at = 0; at < filter.length() && filter.startsWith("(") && filter.endsWith(")"); at++) {
      open += filter.charAt(at) == '(' ? 1 : filter.charAt(at) == ')' ? -1 : 0;
      String operator = filter.startsWith(" OR ", at) ? " OR " : " AND ";
      if (open == 1 && filter.startsWith(operator, at)) {
        return "("
            + partition(filter.substring(1, at), depth + 1)
            + operator
            + partition(filter.substring(at + operator.length(), filter.length() - 1), depth + 1)
            + ")";
      }
    }
    return Shape.UNREADABLE;
  }

  /** A list of more than ten values is printed without parentheses. */
  private static String closeSets(String filters) {
    return SET.matcher(filters)
        .replaceAll(
            set ->
                Matcher.quoteReplacement(
                    set.group().endsWith("...")
                        ? " cut short"
                        : " IN (" + set.group(1).replace(", ", ",") + ")"));
  }

  private static String list(String values) {
    return Stream.of(values.split(",", -1))
        .map(value -> value.equals("null") ? "NULL" : SqlText.string(value))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
