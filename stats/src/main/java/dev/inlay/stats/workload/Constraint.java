package dev.inlay.stats.workload;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Bounds;
import dev.inlay.table.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The values of one column that a filter lets through.
 *
 * @param intervals sorted, disjoint and not empty; they never stand for null or NaN
 * @param nulls whether null passes
 * @param nan whether NaN passes, if the column is a floating one
 * @param kind how it was written
 */
public record Constraint(List<Interval> intervals, boolean nulls, boolean nan, Kind kind) {
  public static final Constraint NOTHING = new Constraint(List.of(), false, false, Kind.EQUALITY);
  public static final Constraint NULL = new Constraint(List.of(), true, false, Kind.RANGE);
  public static final Constraint NOT_NULL =
      new Constraint(List.of(Interval.ALL), false, true, Kind.RANGE);

  /** Ordered from the narrowest. With an unknown literal, the intervals are only an outer limit. */
  public enum Kind {
    /** {@code =} or {@code IN}: each interval is a point, and a bloom filter can serve. */
    EQUALITY,
    /** {@code = ?}, or a masked literal. */
    UNKNOWN_EQUALITY,
    /** {@code > ?}, {@code BETWEEN ? AND ?} and the like. */
    UNKNOWN_RANGE,
    RANGE
  }

  /** Takes intervals in any order, overlapping or empty. Those that only touch stay apart. */
  public static Constraint of(List<Interval> intervals, boolean nulls, boolean nan, Kind kind) {
    List<Interval> sorted = new ArrayList<>(intervals);
    sorted.removeIf(Interval::isEmpty);
    sorted.sort(Interval.BY_LOW);
    List<Interval> merged = new ArrayList<>();
    for (Interval next : sorted) {
      Interval last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || (next.low() != null && last.endsBefore(next.low()))) {
        merged.add(next);
      } else if (!next.endsNoLaterThan(last)) {
        merged.set(merged.size() - 1, last.to(next));
      }
    }
    return new Constraint(List.copyOf(merged), nulls, nan, kind);
  }

  public boolean isEquality() {
    return kind == Kind.EQUALITY || kind == Kind.UNKNOWN_EQUALITY;
  }

  public boolean hasUnknownLiteral() {
    return kind == Kind.UNKNOWN_EQUALITY || kind == Kind.UNKNOWN_RANGE;
  }

  /** Whether some end was written relative to the current date or time. */
  public boolean isRelative() {
    return intervals.stream().anyMatch(interval -> interval.lowMoves() || interval.highMoves());
  }

  public boolean isEmpty() {
    return intervals.isEmpty() && !nulls && !nan;
  }

  /** Whether rows with these bounds may pass, when nothing is known of their nulls. */
  public boolean mayMatch(Bounds bounds) {
    return nulls || meets(bounds);
  }

  /** Whether some value within the bounds passes. Takes logarithmic time. */
  public boolean meets(Bounds bounds) {
    if (!(bounds instanceof Bounds.Range range)) {
      return bounds == Bounds.Rangeless.UNKNOWN && !intervals.isEmpty();
    }
    int first = firstReaching(range.min());
    return first < intervals.size() && !intervals.get(first).startsAfter(range.max());
  }

  /** Whether every value within the bounds passes. */
  public boolean covers(Bounds bounds) {
    if (!(bounds instanceof Bounds.Range range)) {
      return bounds == Bounds.Rangeless.EMPTY || intervals.equals(NOT_NULL.intervals);
    }
    Value from = range.min();
    for (Interval interval : intervals.subList(firstReaching(from), intervals.size())) {
      if (interval.startsAfter(from)) {
        return false;
      } else if (!interval.endsBefore(range.max())) {
        return true;
      }
      from = requireNonNull(interval.high());
    }
    return false;
  }

  private int firstReaching(Value value) {
    int from = 0;
    int to = intervals.size();
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (intervals.get(middle).endsBefore(value)) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /** What passes both. */
  public Constraint and(Constraint other) {
    List<Interval> both = new ArrayList<>();
    int mine = 0;
    int theirs = 0;
    while (mine < intervals.size() && theirs < other.intervals.size()) {
      Interval a = intervals.get(mine);
      Interval b = other.intervals.get(theirs);
      Interval laterStart = Interval.BY_LOW.compare(a, b) >= 0 ? a : b;
      if (a.endsNoLaterThan(b)) {
        both.add(laterStart.to(a));
        mine++;
      } else {
        both.add(laterStart.to(b));
        theirs++;
      }
    }
    Kind narrower = kind.compareTo(other.kind) <= 0 ? kind : other.kind;
    return of(both, nulls && other.nulls, nan && other.nan, narrower);
  }

  /** What passes any. */
  public static Constraint anyOf(Collection<Constraint> constraints) {
    List<Interval> intervals = new ArrayList<>();
    boolean nulls = false;
    boolean nan = false;
    boolean equality = true;
    boolean unknown = false;
    for (Constraint constraint : constraints) {
      intervals.addAll(constraint.intervals);
      nulls |= constraint.nulls;
      nan |= constraint.nan;
      equality &= constraint.isEquality();
      unknown |= constraint.hasUnknownLiteral();
    }
    Kind known = equality ? Kind.EQUALITY : Kind.RANGE;
    Kind masked = equality ? Kind.UNKNOWN_EQUALITY : Kind.UNKNOWN_RANGE;
    return of(intervals, nulls, nan, unknown ? masked : known);
  }

  /** The other values, without null: a comparison with null fails, and so does its negation. */
  public Constraint otherValues() {
    List<Interval> gaps = new ArrayList<>();
    Value from = null;
    boolean fromMoves = false;
    for (Interval interval : intervals) {
      if (interval.low() != null) {
        gaps.add(new Interval(from, interval.low(), fromMoves, interval.lowMoves()));
      }
      from = interval.high();
      fromMoves = interval.highMoves();
    }
    if (from != null || intervals.isEmpty()) {
      gaps.add(new Interval(from, null, fromMoves, false));
    }
    return of(gaps, false, !nan, kind == Kind.UNKNOWN_RANGE ? kind : Kind.RANGE);
  }

  /** One interval around all of them, if there are more than the limit. */
  Constraint limitedTo(int limit) {
    if (intervals.size() <= limit) {
      return this;
    }
    Interval hull = intervals.get(0).to(intervals.get(intervals.size() - 1));
    return new Constraint(List.of(hull), nulls, nan, kind == Kind.EQUALITY ? Kind.RANGE : kind);
  }
}
