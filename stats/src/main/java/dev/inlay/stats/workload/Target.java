package dev.inlay.stats.workload;

import dev.inlay.table.Column;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The table that queries are bound to.
 *
 * @param location its last part is the name that queries are expected to use
 * @param columns with the partition columns, as {@link TableStatistics#columns} gives them
 * @param name what the user says that queries call it; empty to work that out
 */
public record Target(String location, List<Column> columns, String name) {
  public Target(String location, List<Column> columns) {
    this(location, columns, "");
  }

  Map<List<String>, Column> byPath() {
    Map<List<String>, Column> byPath = new LinkedHashMap<>();
    Set<List<String>> ambiguous = new HashSet<>();
    for (Column column : columns) {
      if (byPath.put(lowerPath(column), column) != null) {
        ambiguous.add(lowerPath(column));
      }
    }
    byPath.keySet().removeAll(ambiguous);
    return byPath;
  }

  static List<String> lowerPath(Column column) {
    return column.path().stream().map(part -> part.toLowerCase(Locale.ROOT)).toList();
  }
}
