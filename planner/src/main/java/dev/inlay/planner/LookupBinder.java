package dev.inlay.planner;

import dev.inlay.planner.Lookup.Term;
import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Interval;
import dev.inlay.stats.workload.Query;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Column;
import dev.inlay.table.Value;
import dev.inlay.zorder.Demand;
import dev.inlay.zorder.KeySample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a workload into lookups that have a value for every literal.
 *
 * @param sample of the whole table, on all the columns
 */
record LookupBinder(List<Column> columns, KeySample sample) {
  /** Queries with unknown literals become about this many with known ones. */
  private static final int GUESSES = 1000;

  /** The share of the rows that a range with an unknown end is taken to span. */
  private static final double GUESSED_SPAN = 0.05;

  /**
   * A date in a query that lay at most this far back when it ran was most likely computed from the
   * day.
   */
  private static final Duration RECENT = Duration.ofDays(92);

  private static final Duration DAY = Duration.ofDays(1);

  Lookups asRun(Workload workload) {
    return bind(workload, (query, term) -> term);
  }

  /**
   * As they would run today: a query of March that asked for the week before it now asks for the
   * last one.
   */
  Lookups asUpcoming(Workload workload, Instant now) {
    return bind(
        workload,
        (query, term) -> query.time().map(time -> advanced(term, time, now)).orElse(term));
  }

  private Lookups bind(Workload workload, BiFunction<Query, Term, Term> change) {
    Random random = new Random(1);
    double weight = (double) workload.weight();
    List<Lookup> all = new ArrayList<>();
    for (Query query : workload.queries()) {
      Lookup lookup =
          new Lookup(
                  (double) query.weight(),
                  query.alternatives().stream().map(this::terms).toList(),
                  query.filter())
              .map(term -> change.apply(query, term));
      if (lookup.has(term -> term.constraint().hasUnknownLiteral())) {
        int copies = (int) Math.ceil(GUESSES * lookup.weight() / weight);
        for (int copy = 0; copy < copies; copy++) {
          all.add(lookup.weighing(lookup.weight() / copies).map(term -> guessed(term, random)));
        }
      } else {
        all.add(lookup);
      }
    }
    Collections.shuffle(all, random);
    return new Lookups(all);
  }

  private List<Term> terms(Map<Column, Constraint> constraints) {
    List<Term> terms = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      Constraint constraint = constraints.get(columns.get(column));
      if (constraint != null) {
        terms.add(new Term(column, constraint));
      }
    }
    return terms;
  }

  /** An unknown literal is the value of a random row. */
  private Term guessed(Term term, Random random) {
    Constraint limit = term.constraint();
    if (!limit.hasUnknownLiteral() || limit.intervals().isEmpty()) {
      return term;
    }
    KeyScale scale = new KeyScale(sample.keys().get(term.column()));
    Demand.Run run = scale.run(limit.intervals().get(random.nextInt(limit.intervals().size())));
    if (run.from() == run.to()) {
      return term;
    }
    int span = limit.isEquality() ? 0 : (int) (GUESSED_SPAN * (run.to() - run.from()));
    int first = run.from() + random.nextInt(run.to() - run.from() - span);
    Interval interval =
        Interval.of(
            scale.valueAt(first),
            Interval.next(scale.valueAt(first + span), columns.get(term.column()).type().order()));
    return new Term(
        term.column(),
        Constraint.of(
            List.of(interval),
            limit.nulls(),
            false,
            limit.isEquality() ? Constraint.Kind.EQUALITY : Constraint.Kind.RANGE));
  }

  /**
   * Moves no further than the data has, so that an old log still fits a table that has stopped
   * growing.
   */
  private Term advanced(Term term, Instant ran, Instant now) {
    Constraint constraint = term.constraint();
    double unit = TimeColumns.secondsPerUnit(columns.get(term.column()));
    KeyScale scale = new KeyScale(sample.keys().get(term.column()));
    Value start = constraint.intervals().isEmpty() ? null : constraint.intervals().get(0).low();
    if (unit == 0 || start == null || scale.key().values() == 0) {
      return term;
    }
    double age = ran.getEpochSecond() - start.number() * unit;
    if (!constraint.isRelative() && (age < -DAY.toSeconds() || age > RECENT.toSeconds())) {
      return term;
    }
    double newest =
        Math.min(
            (double) now.getEpochSecond(), scale.valueAt(scale.key().values() - 1).number() * unit);
    double days = Math.max(0, Math.floor((newest - ran.getEpochSecond()) / DAY.toSeconds()));
    long shift = Math.round(days * DAY.toSeconds() / unit);
    List<Interval> moved =
        constraint.intervals().stream()
            .map(
                interval ->
                    new Interval(
                        plus(interval.low(), shift), plus(interval.high(), shift), true, true))
            .toList();
    return new Term(
        term.column(),
        Constraint.of(moved, constraint.nulls(), constraint.nan(), constraint.kind()));
  }

  private static @Nullable Value plus(@Nullable Value value, long shift) {
    return value == null
        ? null
        : Value.of(Math.min(value.number(), Long.MAX_VALUE - shift) + shift);
  }
}
