package dev.inlay.cli.report;

import java.util.List;

/** The scan of a table for which no keys are known, with a guess at some. */
public record SuggestionReport(ScanReport scan, List<String> keys) implements Report {
  @Override
  public void writeText(Page page) {
    scan.writeText(page);
    page.gap();
    page.item(
        Page.Tone.WARNING,
        "Result",
        "Nothing was changed, since no keys are known. Name the columns that queries filter on with --columns, or give the queries with --workload."
            + (keys.isEmpty()
                ? ""
                : " By their types, names and bounds alone, these look likely: "
                    + String.join(", ", keys)
                    + "."));
  }

  @Override
  public void writeJson(Json json) {
    scan.writeJson(json);
    json.put("suggestedKeys", keys);
  }
}
