package dev.inlay.cli.report;

import dev.inlay.planner.Selection;
import dev.inlay.table.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * The layouts that were weighed for a workload, and why one won. Shows nothing if the keys were
 * given.
 */
public final class Ranking {
  public static final String CAVEAT =
      "These figures come from trial layouts and leave out what partitions skip, so they differ from the plan's.";

  private static final int SHOWN = 10;

  private Ranking() {}

  static void writeText(Page page, Selection selection, boolean dryRun) {
    if (dryRun && !selection.candidates().isEmpty()) {
      List<List<String>> rows =
          new ArrayList<>(List.of(List.of("", "Candidate", "Rows skipped", "Files", "Rewrites")));
      for (int rank = 0; rank < selection.candidates().size(); rank++) {
        Selection.Candidate candidate = selection.candidates().get(rank);
        if (rank < SHOWN || candidate.chosen() || candidate.keys().isEmpty()) {
          rows.add(
              List.of(
                  (rank + 1) + (candidate.chosen() ? " *" : ""),
                  candidate.description(),
                  Units.percent(candidate.skipRatio()),
                  Units.number(candidate.files()),
                  Units.bytes(candidate.bytes())));
        }
      }
      page.gap();
      page.table(1, 2, rows);
      page.gap();
      page.paragraph(CAVEAT);
    }
    page.gap();
    for (int at = 0; at < selection.reasons().size(); at++) {
      page.item(at == 0 ? "Why" : "", selection.reasons().get(at));
    }
  }

  static void writeJson(Json json, Selection selection) {
    json.objects(
            "candidates",
            selection.candidates(),
            candidate ->
                json.put("description", candidate.description())
                    .put("keys", candidate.keys().stream().map(Column::name).toList())
                    .put("partitioning", candidate.partitioning())
                    .put("skipRatio", candidate.skipRatio())
                    .put("files", candidate.files())
                    .put("bytesRewritten", candidate.bytes())
                    .put("chosen", candidate.chosen()))
        .put("reasons", selection.reasons());
  }
}
