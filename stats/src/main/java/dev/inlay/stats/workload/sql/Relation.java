package dev.inlay.stats.workload.sql;

import dev.inlay.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A table, subquery or join, as seen by the conditions above it.
 *
 * @param scans the reads of our table that those conditions can reach
 * @param padded those of them that an outer join pads with nulls
 * @param starred the reads whose every column it returns
 * @param outputs its columns' names; empty if a {@code *} leaves them open
 * @param lookup the columns of our table that a name stands for
 */
record Relation(
    List<Scan> scans,
    List<Scan> padded,
    List<Scan> starred,
    List<String> outputs,
    Function<List<String>, List<Source>> lookup) {
  static final Relation FOREIGN =
      new Relation(List.of(), List.of(), List.of(), List.of(), name -> List.of());

  record Source(Scan scan, Column column) {}

  List<Source> find(List<String> name) {
    return name.isEmpty() ? List.of() : lookup.apply(name);
  }

  /** Answers to its columns' names with or without an end of the qualifier before them. */
  Relation named(List<String> qualifier) {
    return with(
        name -> {
          for (int length = Math.min(qualifier.size(), name.size() - 1); length > 0; length--) {
            if (name.subList(0, length)
                .equals(qualifier.subList(qualifier.size() - length, qualifier.size()))) {
              return find(name.subList(length, name.size()));
            }
          }
          return find(name);
        });
  }

  /** Gives its columns other names, by position. */
  Relation renamed(List<String> names) {
    return new Relation(
        scans,
        padded,
        starred,
        names,
        name -> {
          int at = names.indexOf(name.get(0));
          return at < 0 || at >= outputs.size()
              ? List.of()
              : find(both(List.of(outputs.get(at)), name.subList(1, name.size())));
        });
  }

  Relation with(Function<List<String>, List<Source>> other) {
    return new Relation(scans, padded, starred, outputs, other);
  }

  /** Stops conditions, as LIMIT does. */
  Relation closed() {
    return new Relation(List.of(), List.of(), starred, outputs, FOREIGN.lookup);
  }

  Relation allPadded() {
    return new Relation(scans, scans, starred, outputs, lookup);
  }

  /** A join or a union of the two. */
  Relation and(Relation other, List<String> names) {
    return new Relation(
        both(scans, other.scans),
        both(padded, other.padded),
        both(starred, other.starred),
        names,
        name -> both(find(name), other.find(name)));
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
