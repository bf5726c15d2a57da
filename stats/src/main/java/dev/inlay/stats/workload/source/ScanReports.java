package dev.inlay.stats.workload.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.stats.workload.sql.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Iceberg's scan reports as SQL: the JSON that REST catalogs receive, and the lines that it logs.
 */
final class ScanReports {
  private static final Pattern LOGGED =
      Pattern.compile("ScanReport\\{tableName=([^,]*), .*?filter=(.*?), schemaId=");
  private static final Pattern REFERENCE = Pattern.compile("ref\\(name=(\"[^\"]*\")\\)");
  private static final String MASK =
      "\\((?:-?\\d+-digit-\\w+|hash-\\w+|(?:date|time|timestamp)(?:-[\\w-]+)?)\\)";
  private static final Map<String, String> OPERATORS =
      Map.of("eq", "=", "not-eq", "<>", "lt", "<", "lt-eq", "<=", "gt", ">", "gt-eq", ">=");

  private ScanReports() {}

  static boolean occursIn(String text) {
    return text.contains("ScanReport{tableName=");
  }

  static List<Entry> ofLog(List<String> lines, IntFunction<String> place) {
    List<Entry> entries = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      Matcher report = LOGGED.matcher(lines.get(at));
      if (report.find()) {
        String filter =
            REFERENCE
                .matcher(report.group(2))
                .replaceAll(
                    name -> Matcher.quoteReplacement(SqlText.name(name.group(1).replace("\"", ""))))
                .replaceAll("\"{0,2}" + MASK + "\"{0,2}", "?")
                .replaceAll(", \\.\\.\\. \\(\\d+ values hidden[^)]*\\)", "")
                .replace("not_null(", "isnotnull(")
                .replace("not_nan(", "not isnan(")
                .replace(" startsWith ", " LIKE ")
                .replace(" notStartsWith ", " NOT LIKE ");
        entries.add(
            Entry.of(
                SqlText.select("*", table(report.group(1)), List.of(filter)), place.apply(at + 1)));
      }
    }
    return entries;
  }

  static Entry ofJson(JsonNode report, String place) {
    return Entry.of(
        SqlText.select(
            "*", table(report.path("table-name").asText()), List.of(filter(report.path("filter")))),
        place);
  }

  private static String table(String name) {
    return name.contains("/") ? SqlText.quoted(name) : SqlText.name(name);
  }

  private static String filter(JsonNode node) {
    String type =
        node.isBoolean() ? node.asText() : node.path("type").asText().toLowerCase(Locale.ROOT);
    JsonNode term = node.path("term");
    String column = SqlText.name(term.isTextual() ? term.asText() : term.path("term").asText());
    column = term.has("transform") ? "transformed(" + column + ")" : column;
    String value = value(node.path("value"));
    return switch (type) {
      case "true", "false" -> type;
      case "and", "or" ->
          "(" + filter(node.path("left")) + " " + type + " " + filter(node.path("right")) + ")";
      case "not" -> "NOT (" + filter(node.path("child")) + ")";
      case "is-null" -> column + " IS NULL";
      case "not-null" -> column + " IS NOT NULL";
      case "is-nan" -> "isnan(" + column + ")";
      case "not-nan" -> "NOT isnan(" + column + ")";
      case "starts-with" -> "startswith(" + column + ", " + value + ")";
      case "not-starts-with" -> "NOT startswith(" + column + ", " + value + ")";
      case "in", "not-in" ->
          column
              + (type.equals("in") ? " IN " : " NOT IN ")
              + node.path("values")
                  .valueStream()
                  .map(ScanReports::value)
                  .collect(Collectors.joining(", ", "(", ")"));
      default ->
          OPERATORS.containsKey(type)
              ? column + " " + OPERATORS.get(type) + " " + value
              : Shape.UNREADABLE;
    };
  }

  private static String value(JsonNode node) {
    String text = node.isObject() ? node.path("value").asText() : node.asText();
    return text.matches(MASK) || text.startsWith("... (") ? "?" : SqlText.string(text);
  }
}
