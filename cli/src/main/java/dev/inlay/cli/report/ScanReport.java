package dev.inlay.cli.report;

import dev.inlay.stats.Bucket;
import dev.inlay.stats.ColumnOverlap;
import dev.inlay.stats.FileSizes;
import dev.inlay.stats.TableScan;
import dev.inlay.table.Column;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * How well each column of a table prunes.
 *
 * @param unordered the columns asked for that have no usable order
 * @param named whether the user named the columns, and so wants to see them all
 */
public record ScanReport(
    TableHeading table, Snapshot snapshot, TableScan scan, List<Column> unordered, boolean named)
    implements Report {
  private static final int SHOWN_COLUMNS = 25;
  private static final int LISTED_NAMES = 8;

  @Override
  public void writeText(Page page) {
    writeFigures(page);
    if (!shown().isEmpty()) {
      page.gap();
      OverlapTables.writeDepths(page, shown());
      page.gap();
      page.paragraph(
          "Rows skipped: by a filter for one value. Depth: the files whose range holds a value; 1 is best. Overlaps: the other files that a file's range meets.");
    }
    page.gap();
    Remarks.writeRefusals(page, snapshot.refusals());
    Remarks.write(
        page,
        Page.Tone.HEADING,
        "Note",
        Stream.concat(columnNotes().stream(), snapshot.notes().stream()).toList());
  }

  void writeFigures(Page page) {
    table.writeText(page, snapshot);
    if (scan.files() > 0) {
      FileSizes sizes = scan.sizes();
      page.item(
          "Sizes",
          Units.bytes(sizes.min())
              + " to "
              + Units.bytes(sizes.max())
              + ", median "
              + Units.bytes(sizes.median())
              + ", target "
              + Units.bytes(sizes.target())
              + "; "
              + (sizes.smallFiles() == 0
                  ? "no small files"
                  : Units.count(sizes.smallFiles(), "small file")
                      + " ("
                      + Units.bytes(sizes.smallBytes())
                      + ")"));
    }
    if (!shown().isEmpty()) {
      page.gap();
      OverlapTables.writeOverlap(page, shown());
    }
  }

  /** Of a wide table, the columns that prune best, since the rest look alike. */
  public List<ColumnOverlap> shown() {
    if (scan.files() == 0) {
      return List.of();
    }
    return named || scan.columns().size() <= SHOWN_COLUMNS
        ? scan.columns()
        : bestFirst().subList(0, SHOWN_COLUMNS);
  }

  private List<ColumnOverlap> bestFirst() {
    return scan.columns().stream()
        .sorted(Comparator.comparingLong(column -> -Math.round(1000 * column.pointSkipRatio())))
        .toList();
  }

  private List<String> columnNotes() {
    List<String> notes = new ArrayList<>();
    List<ColumnOverlap> rest = bestFirst().subList(shown().size(), scan.columns().size());
    if (scan.files() > 0 && !rest.isEmpty()) {
      List<String> unbounded =
          rest.stream()
              .filter(column -> column.unknownFiles() > 0)
              .map(column -> column.column().name())
              .toList();
      notes.add(
          "Not shown: "
              + Units.count(rest.size(), "more column")
              + ", skipping at most "
              + Units.percent(rest.get(0).pointSkipRatio())
              + " of the rows."
              + (unbounded.isEmpty()
                  ? ""
                  : " Among them, files lack bounds for " + list(unbounded) + ".")
              + " Name some with --columns, or see all with --json.");
    }
    if (!snapshot.partitionColumns().isEmpty()) {
      notes.add(
          "Filters on the partition columns skip files already: "
              + list(snapshot.partitionColumns())
              + ".");
    }
    if (!unordered.isEmpty()) {
      notes.add(
          "No reader skips files by columns that are inside a list or a map, or of a type without an order: "
              + list(unorderedNames())
              + ".");
    }
    return notes;
  }

  private List<String> unorderedNames() {
    return unordered.stream().map(Column::name).toList();
  }

  private static String list(List<String> names) {
    return names.size() <= LISTED_NAMES
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, LISTED_NAMES))
            + " and "
            + Units.number(names.size() - LISTED_NAMES)
            + " more";
  }

  @Override
  public void writeJson(Json json) {
    FileSizes sizes = scan.sizes();
    table.writeJson(json.put("status", "scanned"));
    json.put("files", scan.files())
        .put("rows", scan.rows())
        .put("bytes", scan.bytes())
        .put("partitions", scan.partitions())
        .object(
            "fileSizes",
            () -> {
              json.put("target", sizes.target())
                  .put("min", sizes.min())
                  .put("median", sizes.median())
                  .put("max", sizes.max())
                  .put("smallFiles", sizes.smallFiles())
                  .put("smallBytes", sizes.smallBytes());
              writeHistogram(json, "histogram", sizes.histogram());
            })
        .objects(
            "columns",
            scan.columns(),
            column -> {
              json.put("name", column.column().name())
                  .put("type", column.column().type().name())
                  .put("pointSkipRatio", column.pointSkipRatio())
                  .put("depth", column.depth())
                  .put("overlaps", column.overlaps())
                  .put("constantFiles", column.constantFiles())
                  .put("filesWithoutBounds", column.unknownFiles())
                  .put("allNullFiles", column.allNullFiles());
              writeHistogram(json, "depthHistogram", column.depthHistogram());
            })
        .put("partitionColumns", snapshot.partitionColumns())
        .put("unorderedColumns", unorderedNames())
        .put("refusals", snapshot.refusals())
        .put("notes", snapshot.notes());
  }

  private static void writeHistogram(Json json, String name, List<Bucket> buckets) {
    json.objects(
        name,
        buckets,
        bucket ->
            json.put("from", bucket.from())
                .put("to", bucket.to())
                .put("files", bucket.files())
                .put("rows", bucket.rows()));
  }
}
