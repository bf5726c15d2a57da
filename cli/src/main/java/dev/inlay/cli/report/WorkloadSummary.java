package dev.inlay.cli.report;

import dev.inlay.stats.workload.Workload;

/** How much of a workload was understood. */
final class WorkloadSummary {
  private WorkloadSummary() {}

  static void writeText(Page page, Workload workload) {
    page.item(
        "Queries",
        Units.count(workload.statements(), "statement")
            + ", with "
            + Units.count(workload.queries().size(), "distinct read")
            + " of this table");
    Remarks.write(page, Page.Tone.HEADING, "Note", workload.sentences());
  }

  static void writeJson(Json json, Workload workload) {
    json.object(
        "workload",
        () -> {
          json.put("statements", workload.statements())
              .put("distinctQueries", workload.queries().size())
              .put("notes", workload.notes());
          json.objects(
              "notUnderstood",
              workload.problems(),
              problem ->
                  json.put("what", problem.wholeStatement() ? "statement" : "predicate")
                      .put("reason", problem.reason())
                      .put("count", problem.count())
                      .put("firstSeen", problem.firstSeen()));
        });
  }
}
