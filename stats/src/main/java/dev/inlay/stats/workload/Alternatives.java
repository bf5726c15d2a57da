package dev.inlay.stats.workload;

import dev.inlay.table.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Flattens a filter to an OR of ANDs that lets at least the same rows through. */
final class Alternatives {
  private static final int MAX_ALTERNATIVES = 16;
  private static final int MAX_INTERVALS = 256;

  private Alternatives() {}

  static List<Map<Column, Constraint>> of(Filter filter) {
    List<Map<Column, Constraint>> result = new ArrayList<>();
    for (Map<Column, Constraint> alternative : flatten(filter)) {
      Map<Column, Constraint> limited = new LinkedHashMap<>(alternative);
      limited.replaceAll((column, constraint) -> constraint.limitedTo(MAX_INTERVALS));
      result.add(Collections.unmodifiableMap(limited));
    }
    return List.copyOf(result);
  }

  private static List<Map<Column, Constraint>> flatten(Filter filter) {
    if (filter instanceof Filter.Comparison comparison) {
      return comparison.possible().isEmpty()
          ? List.of()
          : List.of(Map.of(comparison.column(), comparison.possible()));
    } else if (filter instanceof Filter.Any any) {
      return union(any.parts().stream().flatMap(part -> flatten(part).stream()).toList());
    }
    List<Map<Column, Constraint>> result = List.of(Map.of());
    if (filter instanceof Filter.All all) {
      for (Filter part : all.parts()) {
        result = product(result, flatten(part));
      }
    }
    return result;
  }

  private static List<Map<Column, Constraint>> union(List<Map<Column, Constraint>> alternatives) {
    if (alternatives.isEmpty()) {
      return alternatives;
    }
    Set<Column> columns = new HashSet<>();
    alternatives.forEach(alternative -> columns.addAll(alternative.keySet()));
    boolean hullIsExact = columns.size() == 1 || alternatives.stream().anyMatch(Map::isEmpty);
    return hullIsExact || alternatives.size() > MAX_ALTERNATIVES
        ? List.of(hull(alternatives))
        : alternatives;
  }

  private static List<Map<Column, Constraint>> product(
      List<Map<Column, Constraint>> left, List<Map<Column, Constraint>> right) {
    boolean tooMany = left.size() * right.size() > MAX_ALTERNATIVES;
    List<Map<Column, Constraint>> result = new ArrayList<>();
    for (Map<Column, Constraint> second : tooMany ? List.of(hull(right)) : right) {
      for (Map<Column, Constraint> first : left) {
        Map<Column, Constraint> both = new LinkedHashMap<>(first);
        second.forEach((column, constraint) -> both.merge(column, constraint, Constraint::and));
        if (both.values().stream().noneMatch(Constraint::isEmpty)) {
          result.add(both);
        }
      }
    }
    return result;
  }

  /** Keeps the columns that every alternative constrains. */
  private static Map<Column, Constraint> hull(List<Map<Column, Constraint>> alternatives) {
    Map<Column, Constraint> hull = new LinkedHashMap<>();
    for (Column column : alternatives.get(0).keySet()) {
      List<Constraint> constraints =
          alternatives.stream().flatMap(each -> Stream.ofNullable(each.get(column))).toList();
      if (constraints.size() == alternatives.size()) {
        hull.put(column, Constraint.anyOf(constraints));
      }
    }
    return hull;
  }
}
