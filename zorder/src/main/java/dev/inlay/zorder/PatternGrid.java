package dev.inlay.zorder;

import java.util.Arrays;
import java.util.List;

/**
 * The {@link Grid} of a workload. Conjunctions allow no closed form, so slabs are added one step at
 * a time, each on the key that spares the most for the parts that it uses up.
 */
final class PatternGrid implements Prospect {
  private final List<Patterns.Pattern> patterns;
  private final Spread.Side[][] sides;
  private final double[] slabs;
  private double shareRead;

  PatternGrid(List<Patterns.Pattern> patterns, List<Span> box, int parts) {
    this.patterns = patterns;
    sides = new Spread.Side[patterns.size()][];
    for (int pattern = 0; pattern < sides.length; pattern++) {
      List<Spread> spreads = patterns.get(pattern).spreads();
      sides[pattern] = new Spread.Side[spreads.size()];
      for (int at = 0; at < spreads.size(); at++) {
        sides[pattern][at] = spreads.get(at).on(box, parts);
      }
    }
    slabs = new double[box.size()];
    Arrays.fill(slabs, 1);
    shareRead = evaluate();
    double remaining = parts;
    while (remaining > 1.001) {
      remaining /= step(remaining);
    }
  }

  /** Returns by what factor the parts grew; all that remains if no step helps. */
  private double step(double remaining) {
    int best = -1;
    double bestSlabs = 0;
    double bestRead = 0;
    double bestRate = 0;
    for (int key = 0; key < slabs.length; key++) {
      double now = slabs[key];
      double next = Math.min(now * remaining, now + Math.max(1, Math.floor(now / 3)));
      slabs[key] = next;
      double read = evaluate();
      slabs[key] = now;
      // The logarithm of next / now, closely enough.
      double rate = (shareRead - read) * (next + now) / (next - now);
      if (rate > bestRate) {
        best = key;
        bestSlabs = next;
        bestRead = read;
        bestRate = rate;
      }
    }
    if (best < 0) {
      return remaining;
    }
    double factor = bestSlabs / slabs[best];
    slabs[best] = bestSlabs;
    shareRead = bestRead;
    return factor;
  }

  private double evaluate() {
    double sum = 0;
    for (int pattern = 0; pattern < sides.length; pattern++) {
      double share = patterns.get(pattern).weight();
      for (Spread.Side side : sides[pattern]) {
        share *= side.shareRead(slabs);
      }
      sum += share;
    }
    return sum;
  }

  @Override
  public int slabs(int key) {
    return (int) Math.round(slabs[key]);
  }

  @Override
  public double shareRead() {
    return shareRead;
  }
}
