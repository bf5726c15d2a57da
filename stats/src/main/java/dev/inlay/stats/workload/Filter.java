package dev.inlay.stats.workload;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A condition on one table's rows. It has no negation: that is pushed into the comparisons. */
public sealed interface Filter {
  static Filter of(boolean always) {
    return always ? new All(List.of()) : new Any(List.of());
  }

  /** Combines what is known of each comparison. */
  Match evaluate(Function<Comparison, Match> evidence);

  /** Inclusive and strict evaluation at once. */
  default Match against(Function<Column, ColumnStatistics> statistics) {
    return evaluate(comparison -> comparison.match(statistics.apply(comparison.column())));
  }

  /** The comparisons and opaque parts, in the order written. */
  default Stream<Filter> leaves() {
    return Stream.of(this);
  }

  default List<Comparison> comparisons() {
    return leaves().filter(Comparison.class::isInstance).map(Comparison.class::cast).toList();
  }

  default List<Opaque> opaqueParts() {
    return leaves().filter(Opaque.class::isInstance).map(Opaque.class::cast).toList();
  }

  static Filter all(List<Filter> parts) {
    return parts.size() == 1 ? parts.get(0) : new All(List.copyOf(parts));
  }

  static Filter any(List<Filter> parts) {
    return parts.size() == 1 ? parts.get(0) : new Any(List.copyOf(parts));
  }

  /** AND. */
  record All(List<Filter> parts) implements Filter {
    @Override
    public Match evaluate(Function<Comparison, Match> evidence) {
      return fold(parts, evidence, Match.MUST, Match.CANNOT);
    }

    @Override
    public Stream<Filter> leaves() {
      return parts.stream().flatMap(Filter::leaves);
    }
  }

  /** OR. */
  record Any(List<Filter> parts) implements Filter {
    @Override
    public Match evaluate(Function<Comparison, Match> evidence) {
      return fold(parts, evidence, Match.CANNOT, Match.MUST);
    }

    @Override
    public Stream<Filter> leaves() {
      return parts.stream().flatMap(Filter::leaves);
    }
  }

  private static Match fold(
      List<Filter> parts, Function<Comparison, Match> evidence, Match neutral, Match decisive) {
    Match result = neutral;
    for (Filter part : parts) {
      Match match = part.evaluate(evidence);
      if (match == decisive) {
        return match;
      } else if (match == Match.MAY) {
        result = match;
      }
    }
    return result;
  }

  /**
   * A condition that statistics cannot decide, so that any row may match.
   *
   * @param reason holds no literal, so that equal reasons can be counted
   */
  record Opaque(String text, String reason) implements Filter {
    @Override
    public Match evaluate(Function<Comparison, Match> evidence) {
      return Match.MAY;
    }
  }

  /**
   * A condition on one column. The two sets differ where a literal is unknown, where a pattern is
   * more than a prefix, and where engines disagree: {@code NaN > 1} holds in Spark, not in Trino.
   *
   * @param possible no value outside it passes
   * @param certain every value inside it passes
   */
  record Comparison(Column column, Constraint possible, Constraint certain) implements Filter {
    @Override
    public Match evaluate(Function<Comparison, Match> evidence) {
      return evidence.apply(this);
    }

    /** SQL's NOT. It does not serve for IS NULL, the one comparison that null passes. */
    public Comparison negate() {
      return new Comparison(column, certain.otherValues(), possible.otherValues());
    }

    /**
     * Where NaN passes in some engines only, it must be known to be there to keep the rows: without
     * a count, those engines too skip by the bounds.
     */
    public Match match(ColumnStatistics statistics) {
      Presence nans = column.type().order().isFloating() ? statistics.nans() : Presence.NONE;
      boolean mayHoldNull = statistics.nulls() != Presence.NONE;
      boolean mayHoldNaN = nans != Presence.NONE;
      boolean nanCounts =
          certain.nan() || nans == Presence.SOME || statistics.bounds() == Bounds.Rangeless.UNKNOWN;
      if (!possible.meets(statistics.bounds())
          && !(possible.nulls() && mayHoldNull)
          && !(possible.nan() && mayHoldNaN && nanCounts)) {
        return Match.CANNOT;
      }
      return certain.covers(statistics.bounds())
              && (certain.nulls() || !mayHoldNull)
              && (certain.nan() || !mayHoldNaN)
          ? Match.MUST
          : Match.MAY;
    }
  }
}
