package dev.inlay.cli.report;

import dev.inlay.table.Table;

/** Which run was taken back. */
public record UndoReport(TableHeading table, Table.Undone undone) implements Report {
  @Override
  public void writeText(Page page) {
    table.writeText(page);
    page.item(
        Page.Tone.GOOD,
        "Done",
        "Took run "
            + undone.runId()
            + " back: restored "
            + Units.count(undone.filesRestored(), "file")
            + " in place of its "
            + Units.number(undone.filesRemoved())
            + ".");
  }

  @Override
  public void writeJson(Json json) {
    table.writeJson(json.put("status", "undone"));
    json.put("runId", undone.runId())
        .put("filesRemoved", undone.filesRemoved())
        .put("filesRestored", undone.filesRestored());
  }
}
