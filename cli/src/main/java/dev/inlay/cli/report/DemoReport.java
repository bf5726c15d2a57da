package dev.inlay.cli.report;

/** The sample table before and after a run. */
public record DemoReport(ScanReport before, RunReport run, ScanReport after) implements Report {
  @Override
  public void writeText(Page page) {
    page.paragraph(
        "A shop's orders, stored as they arrived. A filter on time skips most files, but a filter on a customer or a product reads them all:");
    page.gap();
    before.writeFigures(page);
    page.gap();
    page.paragraph(
        "Inlay gives each file a narrow range of all three columns, so that time gives up some pruning and the others gain more:");
    page.gap();
    run.writeWork(page);
  }

  @Override
  public void writeJson(Json json) {
    run.writeJson(json);
    json.object("scanBefore", () -> before.writeJson(json))
        .object("scanAfter", () -> after.writeJson(json));
  }
}
