package dev.inlay.stats.workload;

import dev.inlay.table.Column;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One read of the table. A statement that reads it twice gives two.
 *
 * @param text the first statement that read it so
 * @param filter for exact evaluation against statistics
 * @param alternatives the filter as an OR of ANDs, for fast estimates. It lets through every row
 *     that the filter does, and has at most 16 entries, with 256 intervals a column. No entry means
 *     that no row matches, and an empty one that any may.
 * @param columns the columns that it reads
 * @param weight how often it ran
 * @param time when it last ran, if the source says
 */
public record Query(
    String text,
    Filter filter,
    List<Map<Column, Constraint>> alternatives,
    List<Column> columns,
    long weight,
    Optional<Instant> time) {
  public static Query of(
      String text, Filter filter, List<Column> columns, long weight, Optional<Instant> time) {
    return new Query(text, filter, Alternatives.of(filter), columns, weight, time);
  }

  /** Both queries, which must have one filter, as one. */
  Query plus(Query other) {
    Optional<Instant> latest =
        Stream.concat(time.stream(), other.time.stream()).max(Comparator.naturalOrder());
    return new Query(text, filter, alternatives, columns, weight + other.weight, latest);
  }
}
