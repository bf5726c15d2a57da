package dev.inlay.cli.report;

import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;

/** What every report says first: which table it is about. */
public record TableHeading(String location, String format) {
  public static TableHeading of(Table table) {
    return new TableHeading(table.location(), table.format());
  }

  void writeText(Page page) {
    page.item("Table", location + " (" + format + ")");
  }

  void writeText(Page page, Snapshot snapshot) {
    writeText(page);
    long partitions = snapshot.files().stream().map(DataFile::partition).distinct().count();
    page.item(
        "Found",
        Units.count(snapshot.files().size(), "file")
            + (partitions > 1 ? " in " + Units.count(partitions, "partition") : "")
            + ", "
            + Units.count(snapshot.rows(), "row")
            + (snapshot.deletedRows() > 0
                ? " and " + Units.count(snapshot.deletedRows(), "deleted row")
                : "")
            + ", "
            + Units.bytes(snapshot.bytes()));
  }

  void writeJson(Json json) {
    json.put("table", location).put("format", format);
  }
}
