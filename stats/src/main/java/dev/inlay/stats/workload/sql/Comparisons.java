package dev.inlay.stats.workload.sql;

import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Constraint.Kind;
import dev.inlay.stats.workload.Filter.Comparison;
import dev.inlay.stats.workload.Interval;
import dev.inlay.stats.workload.sql.Constants.Constant;
import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Builds comparisons of a column with constants. */
final class Comparisons {
  private Comparisons() {}

  /** A column as a predicate uses it; {@code byDay} if it is a timestamp that is cast to a date. */
  record Term(Column column, boolean byDay) {}

  /** The operator is one of {@code = <> < <= > >=}. */
  static Comparison compare(Term term, String operator, Constant constant, boolean negated) {
    Column column = term.column;
    boolean equality = operator.equals("=") || operator.equals("<>");
    boolean opposite = negated != operator.equals("<>");
    if (constant.value() == Literals.Special.NULL) {
      return exactly(column, Constraint.NOTHING);
    }
    Comparison comparison =
        constant.value() == Literals.Special.UNKNOWN
            ? unknown(column, equality ? Kind.UNKNOWN_EQUALITY : Kind.UNKNOWN_RANGE)
            : known(term, equality ? "=" : operator, constant);
    return opposite ? comparison.negate() : comparison;
  }

  private static Comparison known(Term term, String operator, Constant constant) {
    List<Constraint> readings = new ArrayList<>();
    for (Place place : Place.of(constant.value(), term.column, term.byDay)) {
      boolean moves = constant.relative();
      Value edge = operator.equals(">") || operator.equals("<=") ? place.above() : place.atLeast();
      Interval interval;
      if (operator.startsWith("<")) {
        interval = new Interval(null, edge, false, moves);
      } else {
        Value high = operator.equals("=") ? place.above() : null;
        interval = edge == null ? null : new Interval(edge, high, moves, moves && high != null);
      }
      Kind kind = operator.equals("=") && !term.byDay ? Kind.EQUALITY : Kind.RANGE;
      readings.add(
          Constraint.of(interval == null ? List.of() : List.of(interval), false, false, kind));
    }
    Constraint possible = readings.size() == 1 ? readings.get(0) : Constraint.anyOf(readings);
    Constraint certain = readings.size() == 1 ? possible : readings.get(0).and(readings.get(1));
    if (operator.startsWith(">") && term.column.type().order().isFloating()) {
      possible = new Constraint(possible.intervals(), false, true, possible.kind());
    }
    return new Comparison(term.column, possible, certain);
  }

  private static Comparison unknown(Column column, Kind kind) {
    return new Comparison(
        column,
        new Constraint(List.of(Interval.ALL), false, true, kind),
        new Constraint(List.of(), false, false, kind));
  }

  static Comparison in(Term term, List<Constant> list, boolean negated) {
    List<Constraint> possible = new ArrayList<>();
    List<Constraint> certain = new ArrayList<>();
    for (Constant constant : list) {
      if (negated && constant.value() == Literals.Special.NULL) {
        return exactly(term.column, Constraint.NOTHING);
      }
      Comparison equal = compare(term, "=", constant, false);
      possible.add(equal.possible());
      certain.add(equal.certain());
    }
    Comparison any =
        new Comparison(term.column, Constraint.anyOf(possible), Constraint.anyOf(certain));
    return negated ? any.negate() : any;
  }

  static Comparison isNull(Column column, boolean negated) {
    return exactly(column, negated ? Constraint.NOT_NULL : Constraint.NULL);
  }

  static Comparison isNaN(Column column) {
    return exactly(column, new Constraint(List.of(), false, true, Kind.RANGE));
  }

  /** The escape is one character, or empty. */
  static Comparison like(Column column, Object pattern, String escape, boolean negated) {
    if (!(pattern instanceof String text)) {
      return startsWith(column, pattern, negated);
    }
    StringBuilder prefix = new StringBuilder();
    int at = 0;
    for (; at < text.length() && "%_".indexOf(text.charAt(at)) < 0; at++) {
      at += !escape.isEmpty() && text.startsWith(escape, at) && at + 1 < text.length() ? 1 : 0;
      prefix.append(text.charAt(at));
    }
    if (at == text.length()) {
      return compare(new Term(column, false), "=", new Constant(prefix.toString(), false), negated);
    }
    Comparison start = startsWith(column, prefix.toString(), false);
    if (text.chars().skip(at).anyMatch(c -> c != '%')) {
      if (prefix.isEmpty() || negated) {
        throw new NotUnderstood("bounds can decide a pattern only by its fixed prefix");
      }
      return new Comparison(column, start.possible(), Constraint.NOTHING);
    }
    return negated ? start.negate() : start;
  }

  static Comparison startsWith(Column column, Object prefix, boolean negated) {
    if (column.type().order() != KeyOrder.BYTES || column.type().name().equals("uuid")) {
      throw new NotUnderstood(
          "a pattern on " + column.name() + ", which is not text, casts the column");
    }
    if (!(prefix instanceof String text)) {
      return unknown(column, negated ? Kind.RANGE : Kind.UNKNOWN_RANGE);
    }
    byte[] low = text.getBytes(StandardCharsets.UTF_8);
    byte[] high = low.clone();
    if (high.length > 0) {
      // No byte of UTF-8 is 0xFF, so this cannot overflow.
      high[high.length - 1]++;
    }
    Interval range = Interval.of(Value.of(low), high.length == 0 ? null : Value.of(high));
    Comparison start = exactly(column, Constraint.of(List.of(range), false, false, Kind.RANGE));
    return negated ? start.negate() : start;
  }

  private static Comparison exactly(Column column, Constraint constraint) {
    return new Comparison(column, constraint, constraint);
  }
}
