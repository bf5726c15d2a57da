package dev.inlay.table.folder;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterKeys;
import dev.inlay.table.Parallel;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a folder's footers into a snapshot. Keeps a few bounds for each file, not its footer. */
final class FileSummaries {
  /** A data file as a listing shows it. */
  record Listed(String path, String partition, long bytes) {}

  /** What files of one schema share. */
  private record Shape(List<Column> columns, List<Column> bounded, Map<List<String>, Integer> at) {}

  private record Summary(Shape shape, long rows, List<Bounds> bounds) {}

  private final Predicate<Column> withBounds;
  private final Objections objections;
  private final Map<String, Shape> shapes = new ConcurrentHashMap<>();

  FileSummaries(Predicate<Column> withBounds, Objections objections) {
    this.withBounds = withBounds;
    this.objections = objections;
  }

  Snapshot read(
      List<Listed> paths,
      Function<Listed, ParquetFooter> footers,
      int threads,
      List<String> partitionColumns,
      List<String> listingNotes) {
    List<Summary> summaries =
        Parallel.map(paths, threads, path -> summarize(path.path, footers.apply(path)));
    IdentityHashMap<Shape, Long> rows = new IdentityHashMap<>();
    summaries.forEach(summary -> rows.merge(summary.shape, summary.rows, Long::sum));
    ColumnUnion union = new ColumnUnion();
    for (Summary summary : summaries) {
      Long total = rows.remove(summary.shape);
      if (total != null) {
        union.add(summary.shape.columns, total);
      }
    }
    List<Column> columns = union.columns();
    List<Column> bounded = bounded(columns);
    List<DataFile> files = new ArrayList<>();
    for (int index = 0; index < paths.size(); index++) {
      files.add(dataFile(paths.get(index), summaries.get(index), bounded));
    }
    List<String> notes = Stream.concat(listingNotes.stream(), union.notes().stream()).toList();
    return new Snapshot(
        columns, bounded, partitionColumns, List.copyOf(files), objections.all(), notes);
  }

  private List<Column> bounded(List<Column> columns) {
    return columns.stream().filter(Column::isOrderable).filter(withBounds).toList();
  }

  private Summary summarize(String path, ParquetFooter footer) {
    Shape shape =
        shapes.computeIfAbsent(footer.schema().signature(), key -> shape(footer.schema()));
    for (String column : FooterKeys.orderedCategoricals(footer.keyValues())) {
      objections.add(
          Objections.Kind.ORDERED_CATEGORIES,
          "Column "
              + column
              + " of "
              + path
              + " is an ordered categorical, and a rewrite would change the order of its"
              + " categories. Store it unordered or as plain values.");
    }
    return new Summary(shape, footer.rows(), shape.bounded.stream().map(footer::bounds).toList());
  }

  private Shape shape(ParquetSchema schema) {
    List<Column> columns = ColumnUnion.columnsOf(schema);
    List<Column> bounded = bounded(columns);
    Map<List<String>, Integer> at = new HashMap<>();
    columns.forEach(column -> at.put(column.path(), -1));
    for (int index = 0; index < bounded.size(); index++) {
      at.put(bounded.get(index).path(), index);
    }
    return new Shape(columns, bounded, at);
  }

  private DataFile dataFile(Listed file, Summary summary, List<Column> bounded) {
    return new DataFile(
        file.path,
        file.partition,
        file.bytes,
        summary.rows,
        bounded.stream().map(column -> bounds(summary, column)).toList());
  }

  private static Bounds bounds(Summary summary, Column column) {
    Integer at = summary.shape.at.get(column.path());
    if (at == null || summary.rows == 0) {
      return Bounds.Rangeless.EMPTY;
    }
    return at >= 0 && summary.shape.bounded.get(at).type().domain().equals(column.type().domain())
        ? summary.bounds.get(at)
        : Bounds.Rangeless.UNKNOWN;
  }

  /** The columns that every one of these directories fixes. */
  static List<String> partitionColumns(Stream<String> directories) {
    Set<String> common = null;
    for (String directory : directories.toList()) {
      Set<String> columns = new LinkedHashSet<>();
      for (String name : directory.split("/", -1)) {
        Optional.ofNullable(FileNames.partitionColumn(name)).ifPresent(columns::add);
      }
      if (common == null) {
        common = columns;
      }
      common.retainAll(columns);
    }
    return common == null ? List.of() : List.copyOf(common);
  }
}
