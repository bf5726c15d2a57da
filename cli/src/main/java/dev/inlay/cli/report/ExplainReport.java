package dev.inlay.cli.report;

import dev.inlay.stats.explain.Amount;
import dev.inlay.stats.explain.Explanation;
import dev.inlay.stats.explain.Stage;
import dev.inlay.stats.workload.Match;
import dev.inlay.stats.workload.Query;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What each query reads after each stage of pushdown. */
public record ExplainReport(
    TableHeading table, Snapshot snapshot, Workload workload, List<Explanation> explanations)
    implements Report {
  private static final int SHOWN_CHARACTERS = 400;

  @Override
  public void writeText(Page page) {
    writeSummary(page);
    explanations.forEach(explanation -> writeText(page, explanation));
  }

  public void writeSummary(Page page) {
    table.writeText(page, snapshot);
    if (workload.statements() > 1) {
      WorkloadSummary.writeText(page, workload);
    } else {
      Remarks.write(page, Page.Tone.HEADING, "Note", workload.notes());
    }
    if (explanations.size() < workload.queries().size()) {
      page.item("Note", "Only the " + explanations.size() + " most frequent are explained.");
    }
  }

  public static void writeText(Page page, Explanation explanation) {
    Query query = explanation.query();
    page.gap();
    page.item(
        "Query",
        brief(query.text())
            + (query.weight() > 1 ? " (" + Units.count(query.weight(), "time") + ")" : ""));
    page.gap();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("left after", "partitions", "files", "row groups", "pages", "rows", "bytes"));
    explanation
        .stages()
        .forEach(
            (stage, left) ->
                rows.add(
                    List.of(
                        stage.label(),
                        Units.number(left.partitions()),
                        Units.number(left.files()),
                        Units.number(left.rowGroups()),
                        Units.number(left.pages()),
                        Units.number(left.rows()),
                        Units.bytes(left.bytes()))));
    page.table(1, 1, rows);
    page.gap();
    page.item(
        "Files",
        Units.number(explanation.files(Match.CANNOT))
            + " cannot match, "
            + Units.number(explanation.files(Match.MAY))
            + " may match, "
            + Units.number(explanation.files(Match.MUST))
            + " must match in every row");
    Remarks.write(
        page,
        Page.Tone.WARNING,
        "Warning",
        explanation.notPushed().stream()
            .map(part -> "Cannot push down " + brief(part.text()) + ": " + part.reason() + ".")
            .toList());
    Remarks.write(page, Page.Tone.HEADING, "Note", explanation.notes());
    explanation
        .suggestion()
        .ifPresent(
            suggestion -> {
              page.item(
                  "Try",
                  (suggestion.query().isPresent()
                          ? "This query"
                          : "With this filter on the table, the query")
                      + " returns the same rows from "
                      + Units.number(suggestion.partitions())
                      + " of "
                      + Units.count(explanation.after(Stage.TABLE).partitions(), "partition")
                      + ", going by the bounds of the present files:");
              suggestion
                  .query()
                  .orElse(suggestion.filter())
                  .lines()
                  .forEach(line -> page.line(Page.Tone.COMMAND, line.replace('\t', ' ')));
            });
  }

  /** A query on one line, and not too long a one. */
  public static String brief(String sql) {
    String line = sql.replaceAll("\\s+", " ").replace("SELECT * FROM inlay_table WHERE ", "");
    return line.length() > SHOWN_CHARACTERS ? line.substring(0, SHOWN_CHARACTERS) + "..." : line;
  }

  @Override
  public void writeJson(Json json) {
    json.put("status", "explained");
    table.writeJson(json);
    WorkloadSummary.writeJson(json, workload);
    json.objects("queries", explanations, explanation -> writeJson(json, explanation));
  }

  private static void writeJson(Json json, Explanation explanation) {
    json.put("query", explanation.query().text()).put("weight", explanation.query().weight());
    json.objects(
        "stages",
        List.copyOf(explanation.stages().keySet()),
        stage -> {
          Amount left = explanation.after(stage);
          json.put("stage", stage.name().toLowerCase(Locale.ROOT).replace('_', '-'))
              .put("partitions", left.partitions())
              .put("files", left.files())
              .put("rowGroups", left.rowGroups())
              .put("pages", left.pages())
              .put("rows", left.rows())
              .put("bytes", left.bytes());
        });
    json.object(
        "files",
        () ->
            json.put("cannotMatch", explanation.files(Match.CANNOT))
                .put("mayMatch", explanation.files(Match.MAY))
                .put("mustMatch", explanation.files(Match.MUST)));
    json.objects(
        "notPushedDown",
        explanation.notPushed(),
        part -> json.put("predicate", part.text()).put("reason", part.reason()));
    explanation
        .suggestion()
        .ifPresent(
            suggestion ->
                json.object(
                    "suggestion",
                    () -> {
                      json.put("filter", suggestion.filter())
                          .put("partitions", suggestion.partitions());
                      suggestion.query().ifPresent(query -> json.put("query", query));
                    }));
    json.put("notes", explanation.notes());
  }
}
