package dev.inlay.planner;

import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Column;
import dev.inlay.table.WriteSettings;
import dev.inlay.zorder.KeySample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * A workload, bound to a plan's columns and thinned to what planning can afford.
 *
 * @param sample of the whole table
 * @param asRun what the report speaks of
 * @param upcoming what the layout is made for; they reach every partition, since the next queries
 *     will name other ones
 */
record Queries(
    List<Column> columns,
    KeySample sample,
    Lookups asRun,
    Lookups upcoming,
    Correlations correlations,
    boolean guesses) {
  /** Puts the standard error of a skip ratio below 0.005. */
  private static final int MAX_QUERIES = 4000;

  private static final int MIN_QUERIES = 200;

  /** Pairs of a query and a row group that are compared for one figure. */
  private static final int MAX_PAIRS = 4_000_000;

  private static final double NOTICEABLE_SHARE = 0.05;

  /**
   * A column with fewer distinct values in the sample has a dictionary in every row group, which
   * does the same.
   */
  private static final double SCATTERED = 0.3;

  private static final double POORLY_PRUNED = 0.2;

  static Queries of(
      Workload workload,
      List<Column> columns,
      KeySample sample,
      int rowGroups,
      Function<Filter, BitSet> skippedPartitions) {
    int count = Math.max(MIN_QUERIES, Math.min(MAX_QUERIES, MAX_PAIRS / Math.max(1, rowGroups)));
    LookupBinder binder = new LookupBinder(columns, sample);
    Lookups asRun = binder.asRun(workload).atMost(count);
    boolean timed = workload.queries().stream().anyMatch(query -> query.time().isPresent());
    return new Queries(
        columns,
        sample,
        new Lookups(
            asRun.all().stream()
                .map(lookup -> lookup.skipping(skippedPartitions.apply(lookup.filter())))
                .toList()),
        timed ? binder.asUpcoming(workload, Instant.now()).atMost(count) : asRun,
        new Correlations(sample),
        workload.queries().stream()
            .flatMap(query -> query.alternatives().stream())
            .flatMap(terms -> terms.values().stream())
            .anyMatch(constraint -> constraint.hasUnknownLiteral()));
  }

  /** With the partitions that the plan has added since. */
  Queries knowing(Partitions partitions) {
    return new Queries(
        columns,
        sample,
        new Lookups(
            asRun.all().stream().map(lookup -> partitions.withPlanned(lookup, columns)).toList()),
        upcoming,
        correlations,
        guesses);
  }

  Usage usage(List<Column> keys) {
    return usage(upcoming, keys);
  }

  Usage usage(Lookups lookups, List<Column> keys) {
    return new QueryUsage(lookups, keys.stream().map(columns::indexOf).toList(), correlations);
  }

  /** The share of the queries that filter on a column. */
  double share(int column) {
    return upcoming.having(term -> term.column() == column).weight() / upcoming.weight();
  }

  Lookups equalities(int column) {
    return upcoming.having(term -> term.column() == column && term.constraint().isEquality());
  }

  /** What the user should know, given the table's statistics after the plan. */
  List<String> notes(Boxes after, WriteSettings settings) {
    List<String> notes = new ArrayList<>();
    if (guesses) {
      notes.add(
          "Some queries have masked literals. The figures take each for the value of a random row, and such a range for a twentieth of the rows.");
    }
    long rows = after.rowGroups().stream().mapToLong(Box::rows).sum();
    for (int column = 0; column < columns.size(); column++) {
      Lookups equalities = equalities(column);
      double read = equalities.rowsRead(after.rowGroups()) / rows;
      if (equalities.weight() >= NOTICEABLE_SHARE * upcoming.weight()
          && after.rowGroups().size() > 1
          && sample.keys().get(column).distinctValues() > SCATTERED * sample.size()
          && read > POORLY_PRUNED
          && !settings.bloomFilterColumns().contains(columns.get(column))) {
        String name = columns.get(column).name();
        notes.add(
            "Queries that look up single values of "
                + name
                + " still read "
                + Math.round(100 * read)
                + "% of the rows by bounds alone. If its files have no bloom filter, one would skip nearly all of those: in Iceberg, set write.parquet.bloom-filter-enabled.column."
                + name
                + "=true; in a folder, have its writer add one, and Inlay keeps it.");
      }
    }
    return notes;
  }
}
