package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.ParquetSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns of files whose schemas differ, matched by path and in order of first appearance.
 * Where types differ, the one that holds the most rows stands for the column.
 */
final class ColumnUnion {
  private final Map<List<String>, Map<Column, Long>> rowsByVariant = new LinkedHashMap<>();

  static List<Column> columnsOf(ParquetSchema schema) {
    return schema.leaves().stream()
        .map(leaf -> new Column(leaf.path(), Column.BY_NAME, leaf.type(), leaf.maxRepetition() > 0))
        .toList();
  }

  void add(List<Column> columns, long rows) {
    for (Column column : columns) {
      rowsByVariant
          .computeIfAbsent(column.path(), path -> new LinkedHashMap<>())
          .merge(column, rows, Long::sum);
    }
  }

  List<Column> columns() {
    return rowsByVariant.values().stream()
        .map(
            variants -> Collections.max(variants.entrySet(), Map.Entry.comparingByValue()).getKey())
        .toList();
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    rowsByVariant.forEach(
        (path, variants) -> {
          List<String> types =
              variants.keySet().stream().map(column -> column.type().name()).distinct().toList();
          if (types.size() > 1) {
            notes.add(
                "Files store column "
                    + String.join(".", path)
                    + " as "
                    + String.join(" and as ", types)
                    + ", and are merged only with their own kind.");
          }
        });
    return notes;
  }
}
