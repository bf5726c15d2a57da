package dev.inlay.stats.explain;

import dev.inlay.stats.workload.FilePruner;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Query;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Follows queries through a table's metadata, footers, dictionaries and indexes. Reads no rows. */
public final class Explainer {
  private final Table table;
  private final List<DataFile> files;
  private final TableStatistics statistics;
  private final FilePruner pruner;

  /** The snapshot must have the bounds of the queries' columns. */
  public Explainer(Table table, Snapshot snapshot, TableStatistics statistics) {
    this.table = table;
    this.files = snapshot.files();
    this.statistics = statistics;
    this.pruner = new FilePruner(statistics);
  }

  /** Time and memory grow with files times queries. */
  public List<Explanation> explain(List<Query> queries, Decompressor decompressor, int threads) {
    List<List<FileTrace>> byFile =
        Parallel.map(
            files, threads, file -> FileTrace.of(table, pruner, file, queries, decompressor));
    return IntStream.range(0, queries.size())
        .mapToObj(
            at -> explain(queries.get(at), byFile.stream().map(traces -> traces.get(at)).toList()))
        .toList();
  }

  private Explanation explain(Query query, List<FileTrace> traces) {
    Map<Stage, Amount> stages = new EnumMap<>(Stage.class);
    for (Stage stage : Stage.values()) {
      if (stage != Stage.MANIFEST || statistics.hasManifests()) {
        stages.put(stage, total(stage, traces));
      }
    }
    return new Explanation(
        query,
        Collections.unmodifiableMap(stages),
        traces.stream().map(FileTrace::verdict).toList(),
        notPushed(query.filter(), traces),
        PartitionFilter.suggest(query, statistics, files, traces),
        notes(query, traces));
  }

  private Amount total(Stage stage, List<FileTrace> traces) {
    Amount total = Amount.NONE;
    Set<String> partitions = new HashSet<>();
    for (int at = 0; at < files.size(); at++) {
      Amount left = traces.get(at).left().get(stage);
      if (left != null) {
        total =
            total
                .plus(left)
                .plus(new Amount(partitions.add(files.get(at).partition()) ? 1 : 0, 1, 0, 0, 0, 0));
      }
    }
    return total;
  }

  private List<Filter.Opaque> notPushed(Filter filter, List<FileTrace> traces) {
    Set<Filter.Opaque> found = new LinkedHashSet<>(filter.opaqueParts());
    for (Filter.Comparison comparison : filter.comparisons()) {
      String name = comparison.column().name();
      long unbounded =
          traces.stream().filter(trace -> trace.unbounded().contains(comparison.column())).count();
      if (comparison.possible().hasUnknownLiteral()) {
        found.add(
            new Filter.Opaque(
                "the test of " + name,
                "its value is a parameter, is masked, or holds a backslash"));
      } else if (pruner.isTooLong(comparison)) {
        found.add(
            new Filter.Opaque(
                name + " IN (...)",
                "a list of more than "
                    + statistics.longestPrunedList()
                    + " values is not checked against manifest bounds"));
      } else if (unbounded > 0) {
        found.add(
            new Filter.Opaque(
                "the test of " + name,
                unbounded + " of " + files.size() + " files have no bounds for it"));
      }
    }
    return List.copyOf(found);
  }

  private List<String> notes(Query query, List<FileTrace> traces) {
    List<String> notes = new ArrayList<>();
    List<Column> partitionColumns = statistics.partitionColumns();
    if (!partitionColumns.isEmpty()
        && !files.isEmpty()
        && traces.stream().allMatch(trace -> trace.left().containsKey(Stage.PARTITION))) {
      boolean tested =
          query.filter().comparisons().stream()
              .map(Filter.Comparison::column)
              .anyMatch(partitionColumns::contains);
      notes.add(
          "No partition is pruned: the table is partitioned by "
              + partitionColumns.stream().map(Column::name).collect(Collectors.joining(", "))
              + (tested
                  ? ", and the filter rules out none of their values."
                  : ", and the query filters on none of these."));
    }
    if (traces.stream().anyMatch(FileTrace::uncountedNaN)) {
      notes.add(
          "Some row groups were skipped by floating-point bounds that come without a NaN count, as engines skip them. Spark and DuckDB order NaN above every number, so a NaN there would have matched.");
    }
    long unopened =
        traces.stream()
            .map(trace -> trace.left().getOrDefault(Stage.TABLE, Amount.NONE))
            .filter(all -> all.pages() == 0 && all.rows() > 0)
            .count();
    if (unopened > 0) {
      notes.add(
          unopened
              + " files are imported or encrypted, so each counts as one row group with no pages.");
    }
    return List.copyOf(notes);
  }
}
