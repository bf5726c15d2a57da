package dev.inlay.cli.html;

import dev.inlay.cli.report.ExplainReport;
import dev.inlay.cli.report.Units;
import dev.inlay.stats.explain.Amount;
import dev.inlay.stats.explain.Explanation;
import dev.inlay.stats.explain.Stage;
import dev.inlay.stats.workload.Match;
import dev.inlay.table.Column;
import java.util.List;
import java.util.stream.Stream;

/** What each query skips at each stage, and which files the first one reads. */
record ExplainPage(Markup html, ExplainReport report) {
  private static final int MOST_COLUMNS = 8;

  void write() {
    Explanation first = report.explanations().get(0);
    Amount all = first.after(Stage.TABLE);
    Amount left = first.after(Stage.PROJECTION);
    String subject = report.explanations().size() > 1 ? " the first query reads" : " read";
    html.raw("<div class=tiles>");
    html.tile("Files" + subject, Units.number(left.files()), "of " + Units.number(all.files()));
    html.tile("Row groups", Units.number(left.rowGroups()), "of " + Units.number(all.rowGroups()));
    html.tile("Rows", Units.number(left.rows()), "of " + Units.number(all.rows()));
    html.tile("Bytes", Units.bytes(left.bytes()), "of " + Units.bytes(all.bytes()));
    html.raw("</div>");
    query(first);
    charts(first);
    report.explanations().stream().skip(1).forEach(this::query);
    html.element("section", () -> html.element("h2", "Summary").facts(report::writeSummary));
  }

  private void query(Explanation explanation) {
    long rows = explanation.after(Stage.TABLE).rows();
    long runs = explanation.query().weight();
    html.raw("<section>")
        .element("h2", runs > 1 ? "Query, run " + Units.count(runs, "time") : "Query");
    html.element("p class=sql", ExplainReport.brief(explanation.query().text()));
    html.table(
        "bars",
        List.of("Left after", "Files", "Row groups", "Rows", "Bytes", "Rows skipped"),
        () ->
            explanation
                .stages()
                .forEach(
                    (stage, left) -> {
                      html.raw("<tr>");
                      html.cells(
                          stage.label(),
                          Units.number(left.files()),
                          Units.number(left.rowGroups()),
                          Units.number(left.rows()),
                          Units.bytes(left.bytes()));
                      html.bar(rows == 0 ? 0 : 1 - (double) left.rows() / rows);
                    }));
    html.facts(page -> ExplainReport.writeText(page, explanation));
    html.raw("</section>");
  }

  private void charts(Explanation first) {
    List<Column> bounded = report.snapshot().boundedColumns();
    Stream<Column> filtered =
        first.query().alternatives().stream().flatMap(terms -> terms.keySet().stream());
    List<Axis> axes =
        Stream.concat(filtered, bounded.stream())
            .map(bounded::indexOf)
            .filter(index -> index >= 0)
            .distinct()
            .limit(MOST_COLUMNS)
            .map(index -> Axis.of(report.snapshot(), index))
            .toList();
    if (axes.isEmpty()) {
      return;
    }
    Charts charts = new Charts(html);
    List<Charts.View> views =
        List.of(
            Charts.View.of(
                "Now", report.snapshot(), file -> first.verdicts().get(file) != Match.CANNOT));
    html.card(
        "Each column's file ranges",
        HtmlReport.RANGES_HINT,
        () -> {
          charts.legend("the query above, going by partitions and file bounds");
          html.element(
              "div class=columns",
              () -> axes.forEach(axis -> charts.ranges(axis, views, List.of(""))));
        });
    if (axes.size() > 1) {
      charts.boxes(axes.get(0), axes.get(1), views);
    }
  }
}
