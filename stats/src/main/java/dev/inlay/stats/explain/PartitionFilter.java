package dev.inlay.stats.explain;

import dev.inlay.stats.workload.Query;
import dev.inlay.stats.workload.sql.Edits;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.TableStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a filter on partition columns that keeps just the partitions that a query needs. */
final class PartitionFilter {
  private static final int MAX_CHARACTERS = 4_000;
  private static final Set<String> RESERVED =
      Set.of(
          "order", "group", "table", "user", "from", "to", "end", "case", "select", "where",
          "values", "in", "on", "as");

  private final List<Column> columns;

  /** Each partition's values as SQL, and whether the query needs it. */
  private final Map<List<String>, Boolean> needed = new LinkedHashMap<>();

  private PartitionFilter(List<Column> columns) {
    this.columns = columns;
  }

  /** Empty unless it would leave some partitions, and fewer than the query's own filter does. */
  static Optional<Explanation.Suggestion> suggest(
      Query query, TableStatistics statistics, List<DataFile> files, List<FileTrace> traces) {
    PartitionFilter writer =
        new PartitionFilter(
            statistics.partitionColumns().stream()
                .filter(
                    column ->
                        files.stream()
                            .allMatch(
                                file -> statistics.partitionLiteral(file, column).isPresent()))
                .toList());
    Map<String, List<String>> partitions = new HashMap<>();
    for (int at = 0; at < files.size(); at++) {
      DataFile file = files.get(at);
      if (traces.get(at).left().containsKey(Stage.PARTITION)) {
        List<String> values =
            partitions.computeIfAbsent(
                file.partition(),
                name ->
                    writer.columns.stream()
                        .map(column -> statistics.partitionLiteral(file, column).orElseThrow())
                        .toList());
        writer.needed.merge(
            values, traces.get(at).left().containsKey(Stage.FOOTER), Boolean::logicalOr);
      }
    }
    if (!writer.needed.containsValue(true) || !writer.needed.containsValue(false)) {
      return Optional.empty();
    }
    String filter = writer.write(List.copyOf(writer.needed.keySet()), 0);
    long left = partitions.values().stream().filter(writer::isNeeded).count();
    return filter.length() > MAX_CHARACTERS
        ? Optional.empty()
        : Optional.of(new Explanation.Suggestion(filter, Edits.and(query.text(), filter), left));
  }

  private boolean isNeeded(List<String> partition) {
    return needed.getOrDefault(partition, false);
  }

  /**
   * Uses only equality, which means the same whether an engine takes a value for text or a number.
   */
  private String write(List<List<String>> partitions, int level) {
    Map<String, List<List<String>>> byValue =
        new TreeMap<>(
            Comparator.<String>comparingInt(value -> value.replace("'", "").length())
                .thenComparing(value -> value.replace("'", ""))
                .thenComparing(Comparator.naturalOrder()));
    partitions.forEach(
        partition ->
            byValue
                .computeIfAbsent(partition.get(level), value -> new ArrayList<>())
                .add(partition));
    String name = name(columns.get(level));
    List<String> terms = new ArrayList<>();
    List<String> whole = new ArrayList<>();
    byValue.forEach(
        (value, below) -> {
          String test = name + (value.equals("NULL") ? " IS NULL" : " = " + value);
          if (!below.stream().allMatch(this::isNeeded)) {
            if (below.stream().anyMatch(this::isNeeded)) {
              terms.add(test + " AND " + write(below, level + 1));
            }
          } else if (value.equals("NULL")) {
            terms.add(test);
          } else {
            whole.add(value);
          }
        });
    if (!whole.isEmpty()) {
      // Trino wants one type in a list, and '09' stands beside 10.
      boolean quoted = whole.stream().anyMatch(value -> value.startsWith("'"));
      whole.replaceAll(value -> quoted && !value.startsWith("'") ? "'" + value + "'" : value);
      terms.add(
          name
              + (whole.size() == 1
                  ? " = " + whole.get(0)
                  : " IN (" + String.join(", ", whole) + ")"));
    }
    return terms.size() == 1 ? terms.get(0) : "(" + String.join(" OR ", terms) + ")";
  }

  private static String name(Column column) {
    return column.path().stream()
        .map(
            part ->
                part.matches("[A-Za-z_]\\w*") && !RESERVED.contains(part.toLowerCase(Locale.ROOT))
                    ? part
                    : "\"" + part.replace("\"", "\"\"") + "\"")
        .collect(Collectors.joining("."));
  }
}
