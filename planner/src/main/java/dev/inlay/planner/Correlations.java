package dev.inlay.planner;

import dev.inlay.planner.Lookup.Term;
import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Interval;
import dev.inlay.table.Value;
import dev.inlay.zorder.Demand;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.RankedKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Which columns rise and fall together, by Spearman's rank correlation on a sample of the table.
 */
final class Correlations {
  /** From here on, cutting by one column also narrows the other. */
  private static final double IMPLIES = 0.95;

  private final KeySample sample;
  private final double[][] coefficients;

  Correlations(KeySample sample) {
    this.sample = sample;
    coefficients = new double[sample.keys().size()][sample.keys().size()];
    double[][] scores = sample.keys().stream().map(this::scores).toArray(double[][]::new);
    for (int a = 0; a < scores.length; a++) {
      for (int b = 0; b < a; b++) {
        coefficients[a][b] = dot(scores[a], scores[b]);
        coefficients[b][a] = coefficients[a][b];
      }
    }
  }

  /** Mean ranks around zero, scaled to length one. Nulls and NaN count as the middle. */
  private double[] scores(RankedKey key) {
    double[] scores = new double[sample.size()];
    for (int row = 0; row < scores.length; row++) {
      int rank = key.rank(row);
      if (rank != RankedKey.NULL_RANK && rank <= key.distinctValues()) {
        scores[row] = key.valuesBelow(rank) + key.valuesBelow(rank + 1) - key.values();
      }
    }
    double length = Math.max(1, Math.sqrt(dot(scores, scores)));
    Arrays.setAll(scores, row -> scores[row] / length);
    return scores;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int row = 0; row < a.length; row++) {
      sum += a[row] * b[row];
    }
    return sum;
  }

  double between(int a, int b) {
    return coefficients[a][b];
  }

  /** The one among some columns that best implies another, if any does. */
  Optional<Integer> implying(int column, List<Integer> among) {
    return among.stream()
        .filter(other -> Math.abs(between(column, other)) >= IMPLIES)
        .max(Comparator.comparingDouble(other -> Math.abs(between(column, other))));
  }

  /** What passes of another column in about the same rows. */
  Constraint carry(Term term, int to) {
    KeyScale source = new KeyScale(sample.keys().get(term.column()));
    KeyScale target = new KeyScale(sample.keys().get(to));
    boolean reversed = between(term.column(), to) < 0;
    int values = target.key().values();
    List<Interval> intervals = new ArrayList<>();
    for (Interval interval : term.constraint().intervals()) {
      Demand.Run run = source.run(interval);
      if (run.to() > 0 && run.from() < source.key().values()) {
        int from = (int) ((long) run.from() * values / source.key().values());
        int last = Math.max(from, (int) ((long) run.to() * values / source.key().values()) - 1);
        Value low = target.valueAt(reversed ? values - 1 - last : from);
        int end = target.countUpTo(target.valueAt(reversed ? values - 1 - from : last));
        intervals.add(
            new Interval(
                low, end == values ? null : target.valueAt(end), run.moves() && !reversed, false));
      }
    }
    return Constraint.of(intervals, false, false, Constraint.Kind.RANGE);
  }
}
