package dev.inlay.cli.html;

import dev.inlay.cli.report.Report;
import dev.inlay.cli.report.ScanReport;
import dev.inlay.cli.report.Units;
import dev.inlay.stats.ColumnOverlap;
import dev.inlay.stats.TableScan;
import java.util.List;

/** A scan: how each column prunes today. */
record ScanPage(Markup html, ScanReport report) {
  private static final int MOST_COLUMNS = 40;

  /** {@code whole} is the scan, or a report that adds to it. */
  void write(Report whole) {
    TableScan scan = report.scan();
    html.raw("<div class=tiles>");
    html.tile(
        "Files", Units.number(scan.files()), "in " + Units.count(scan.partitions(), "partition"));
    html.tile("Rows", Units.number(scan.rows()), Units.bytes(scan.bytes()));
    html.tile(
        "Median file",
        Units.bytes(scan.sizes().median()),
        "target size " + Units.bytes(scan.sizes().target()));
    html.tile(
        "Small files",
        Units.number(scan.sizes().smallFiles()),
        Units.bytes(scan.sizes().smallBytes()));
    html.raw("</div>");
    List<ColumnOverlap> columns = report.shown().stream().limit(MOST_COLUMNS).toList();
    if (!columns.isEmpty()) {
      html.card(
          "Rows skipped by a filter for one value",
          "Depth is the number of files whose range holds a value; 1 is best. Overlaps are the other files that a file's range meets.",
          () ->
              html.table(
                  "bars",
                  List.of("Column", "Depth", "Overlaps", "Files without bounds", "Rows skipped"),
                  () -> columns.forEach(this::row)));
      charts(columns);
    }
    html.element("section", () -> html.element("h2", "Summary").facts(whole::writeText));
  }

  private void row(ColumnOverlap column) {
    html.raw("<tr>");
    html.cells(
        column.column().name(),
        Units.decimal(column.depth()),
        Units.decimal(column.overlaps()),
        Units.number(column.unknownFiles()));
    html.bar(column.pointSkipRatio());
  }

  private void charts(List<ColumnOverlap> columns) {
    Charts charts = new Charts(html);
    List<Charts.View> now = List.of(Charts.View.of("Now", report.snapshot(), null));
    List<Axis> axes =
        columns.stream()
            .map(column -> report.snapshot().boundedColumns().indexOf(column.column()))
            .map(index -> Axis.of(report.snapshot(), index))
            .toList();
    html.card(
        "Each column's file ranges",
        HtmlReport.RANGES_HINT,
        () -> {
          charts.legend("a filter for the marked value");
          html.element(
              "div class=columns",
              () -> axes.forEach(axis -> charts.ranges(axis, now, List.of(""))));
        });
    if (axes.size() > 1) {
      charts.boxes(axes.get(0), axes.get(1), now);
    }
  }
}
