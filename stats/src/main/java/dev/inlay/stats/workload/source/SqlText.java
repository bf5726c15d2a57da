package dev.inlay.stats.workload.source;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes text into SQL so that it stays text. */
public final class SqlText {
  private SqlText() {}

  public static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Dots separate the parts, and Spark's backticks are dropped. */
  static String name(String dotted) {
    return Stream.of(dotted.strip().replace("`", "").split("\\.", -1))
        .map(SqlText::quoted)
        .collect(Collectors.joining("."));
  }

  static String quoted(String name) {
    return "\"" + name.replace("\"", "\"\"") + "\"";
  }

  static String select(String columns, String table, List<String> conditions) {
    return "SELECT "
        + columns
        + " FROM "
        + table
        + (conditions.isEmpty() ? "" : " WHERE (" + String.join(") AND (", conditions) + ")");
  }

  /** Splits at the commas outside brackets and, if asked, outside quotes. */
  static List<String> split(String text, boolean quotes) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    boolean quoted = false;
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ',';
      quoted ^= quotes && c == '\'';
      depth += quoted ? 0 : c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (at == text.length() || (c == ',' && depth == 0 && !quoted)) {
        parts.add(text.substring(start, at));
        start = at + 1;
      }
    }
    return text.isBlank() ? List.of() : parts;
  }
}
