package dev.inlay.stats.workload;

import dev.inlay.table.Column;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The queries on one table.
 *
 * @param queries distinct, in the order in which the sources first give them
 * @param statements how many statements the sources hold, whether used or not
 * @param problems what was left out or taken as "may match", the most frequent first
 * @param notes whole sentences, such as on which name in the queries was taken for the table
 */
public record Workload(
    List<Query> queries, long statements, List<Problem> problems, List<String> notes) {
  public static final Workload NONE = new Workload(List.of(), 0, List.of(), List.of());

  /**
   * One reason for which input was not used.
   *
   * @param wholeStatement whether statements were left out, rather than single predicates
   * @param firstSeen the file and line of the first case
   */
  public record Problem(String reason, boolean wholeStatement, long count, String firstSeen) {
    public String sentence() {
      String what = wholeStatement ? " statement" : " predicate";
      String fate = wholeStatement ? " left out" : " taken as \"may match\"";
      return count
          + what
          + (count == 1 ? "" : "s")
          + fate
          + ": "
          + reason
          + " ("
          + firstSeen
          + ").";
    }
  }

  public long weight() {
    return queries.stream().mapToLong(Query::weight).sum();
  }

  /** The columns that some query can skip by, each with the weight of those queries. */
  public Map<Column, Long> columnWeights() {
    Map<Column, Long> weights = new LinkedHashMap<>();
    for (Query query : queries) {
      Set<Column> columns = new LinkedHashSet<>();
      query.alternatives().forEach(alternative -> columns.addAll(alternative.keySet()));
      columns.forEach(column -> weights.merge(column, query.weight(), Long::sum));
    }
    return weights;
  }

  /** The notes and the problems, for a report. */
  public List<String> sentences() {
    return Stream.concat(notes.stream(), problems.stream().map(Problem::sentence)).toList();
  }
}
