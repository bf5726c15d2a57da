package dev.inlay.cli.report;

import dev.inlay.stats.ColumnOverlap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The two tables of a scan: each column's overlap, and its files by depth. */
final class OverlapTables {
  private OverlapTables() {}

  static void writeOverlap(Page page, List<ColumnOverlap> columns) {
    boolean anyAllNull = columns.stream().anyMatch(column -> column.allNullFiles() > 0);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("", "", "Rows", "", "", "Constant", "Without", "All-null"));
    rows.add(List.of("Column", "Type", "skipped", "Depth", "Overlaps", "files", "bounds", "files"));
    for (ColumnOverlap column : columns) {
      boolean hasRanges = !column.depthHistogram().isEmpty();
      rows.add(
          List.of(
              column.column().name(),
              column.column().type().name(),
              Units.percent(column.pointSkipRatio()),
              hasRanges ? Units.decimal(column.depth()) : "-",
              hasRanges ? Units.decimal(column.overlaps()) : "-",
              Units.number(column.constantFiles()),
              Units.number(column.unknownFiles()),
              Units.number(column.allNullFiles())));
    }
    page.table(
        2,
        2,
        anyAllNull ? rows : rows.stream().map(row -> row.subList(0, row.size() - 1)).toList());
  }

  /** Depths that no column has are left out, which keeps the table narrow. */
  static void writeDepths(Page page, List<ColumnOverlap> columns) {
    Map<Long, String> depths = new TreeMap<>();
    columns.stream()
        .flatMap(column -> column.depthHistogram().stream())
        .filter(bucket -> bucket.files() > 0)
        .forEach(
            bucket ->
                depths.put(
                    bucket.to(),
                    bucket.from() == bucket.to()
                        ? Long.toString(bucket.to())
                        : bucket.from() + "-" + bucket.to()));
    if (depths.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(Stream.concat(Stream.of("Files at depth"), depths.values().stream()).toList());
    for (ColumnOverlap column : columns) {
      Map<Long, String> files = new HashMap<>();
      column.depthHistogram().stream()
          .filter(bucket -> bucket.files() > 0)
          .forEach(bucket -> files.put(bucket.to(), Units.number(bucket.files())));
      rows.add(
          Stream.concat(
                  Stream.of(column.column().name()),
                  depths.keySet().stream().map(depth -> files.getOrDefault(depth, ".")))
              .toList());
    }
    page.table(1, 1, rows);
  }
}
