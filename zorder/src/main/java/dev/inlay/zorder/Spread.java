package dev.inlay.zorder;

import dev.inlay.zorder.Demand.Condition;
import dev.inlay.zorder.Demand.Conjunction;
import dev.inlay.zorder.Demand.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Where the filters of one pattern will fall on one key, as equally likely runs.
 *
 * <p>Next week's queries are not this week's, so each run is drawn between a seen one and one of
 * its neighbours; a value that is asked for again and again is its own neighbour and stays. Some
 * runs are put anywhere, more of them the fewer were seen. Those that advance with time are moved
 * on by up to half their length.
 */
final class Spread {
  private static final int MIN_RUNS = 64;
  private static final int MAX_RUNS = 1024;
  private static final int SAMPLED_PER_RUN = 8;
  private static final double LEAST_ANYWHERE = 0.01;

  /** A cut inside a value leaves it in a part on either side. */
  private static final int STRADDLED_PARTS = 2;

  private final int key;
  private final boolean points;
  private final double nullShare;
  private final double runsPerFilter;
  private final Ends starts;
  private final Ends ends;

  private record Seen(Run run, double weight) {}

  private Spread(int key, boolean points, double nullShare, double runsPerFilter, List<Run> runs) {
    this.key = key;
    this.points = points;
    this.nullShare = nullShare;
    this.runsPerFilter = runsPerFilter;
    starts = new Ends(runs.stream().mapToInt(Run::from).toArray());
    ends = new Ends(runs.stream().mapToInt(Run::to).toArray());
  }

  /** Single values, spread like the key's own. */
  static Spread even(KeySample sample, int key) {
    RankedKey ranked = sample.keys().get(key);
    int count = runCount(sample);
    return new Spread(
        key,
        true,
        0,
        1,
        IntStream.range(0, count)
            .mapToObj(at -> snapped(ranked, (at + 0.5) * ranked.values() / count, 0, true))
            .toList());
  }

  /** From the condition at one index of conjunctions that have the same keys. */
  static Spread like(KeySample sample, List<Conjunction> conjunctions, int index) {
    List<Seen> seen = new ArrayList<>();
    double nulls = 0;
    double runs = 0;
    for (Conjunction conjunction : conjunctions) {
      Condition condition = conjunction.conditions().get(index);
      condition.runs().forEach(run -> seen.add(new Seen(run, conjunction.weight())));
      nulls += condition.nulls() ? conjunction.weight() : 0;
      runs += condition.runs().size() * conjunction.weight();
    }
    Condition first = conjunctions.get(0).conditions().get(index);
    double weight = Patterns.weight(conjunctions);
    return new Spread(
        first.key(),
        first.points(),
        nulls / weight,
        runs / weight,
        blurred(
            drawn(seen, runs, runCount(sample)),
            sample.keys().get(first.key()),
            first.points(),
            runs));
  }

  private static int runCount(KeySample sample) {
    return Math.max(MIN_RUNS, Math.min(MAX_RUNS, sample.size() / SAMPLED_PER_RUN));
  }

  /** In order, each as often as its weight says. */
  private static List<Run> drawn(List<Seen> seen, double total, int count) {
    seen.sort(Comparator.comparingLong(one -> (long) one.run.from() + one.run.to()));
    List<Run> drawn = new ArrayList<>();
    double before = 0;
    for (Seen one : seen) {
      before += one.weight;
      while ((drawn.size() + 0.5) * total / count < before) {
        drawn.add(one.run);
      }
    }
    return drawn;
  }

  private static List<Run> blurred(List<Run> drawn, RankedKey key, boolean points, double seen) {
    SplittableRandom random = new SplittableRandom(drawn.size());
    // Of n runs, the nearest square root of n are neighbours.
    int reach = 1 + (int) (drawn.size() / Math.sqrt(Math.max(1, seen)));
    double anywhere = LEAST_ANYWHERE + 1 / (seen + 1);
    List<Run> runs = new ArrayList<>();
    for (int at = 0; at < drawn.size(); at++) {
      Run run = drawn.get(at);
      Run neighbour =
          drawn.get(
              random.nextInt(Math.max(0, at - reach), Math.min(drawn.size(), at + reach + 1)));
      double toward = random.nextDouble();
      double from = run.from() + toward * (neighbour.from() - run.from());
      double length = run.to() + toward * (neighbour.to() - run.to()) - from;
      if (run.moves()) {
        from += random.nextDouble() * length / 2;
      } else if (random.nextDouble() < anywhere) {
        from = random.nextDouble() * (key.values() - (points ? 0 : length));
      }
      runs.add(snapped(key, from, length, points));
    }
    return runs;
  }

  /** A filter takes all rows of a value or none. One that lies beyond the sample stays there. */
  private static Run snapped(RankedKey key, double from, double length, boolean point) {
    if (from >= key.values() || from + length <= 0) {
      return new Run(0, 0, false);
    }
    int first = key.rank(key.rowOfValue((int) from));
    int last =
        point
            ? first
            : key.rank(
                key.rowOfValue(
                    (int) Math.min(key.values() - 1, Math.max(from, from + length - 1))));
    return new Run(key.valuesBelow(first), key.valuesBelow(last + 1), false);
  }

  Side on(List<Span> box, int parts) {
    Span span = box.get(key);
    if (span.from() == span.to() || starts.size() == 0) {
      return new Side(span, 0, 0, parts);
    }
    double covered =
        starts.distance(span.to())
            - ends.distance(span.to())
            - starts.distance(span.from())
            + ends.distance(span.from());
    return new Side(
        span,
        (double) (starts.below(span.to()) - ends.below(span.from() + 1)) / starts.size(),
        covered / (span.to() - span.from()) / starts.size() * (1 - span.nullShare()),
        parts);
  }

  /** One side of a cell's box, as {@link Extent} is for narrow filters. */
  final class Side {
    private final Span span;
    private final double width;
    private final double floor;

    /**
     * What a cut costs that cannot fall between two values, which is likelier the fewer parts are
     * left.
     */
    private final double straddled;

    private Side(Span span, double width, double floor, int parts) {
      this.straddled = STRADDLED_PARTS * floor / parts;
      this.span = span;
      this.width = width;
      this.floor = floor;
    }

    double shareRead(double[] slabsOfKey) {
      double slabs = slabsOfKey[key];
      // Slabs end between values, so a point lies in one; a range also reads the rest of those it
      // ends in.
      double one =
          points
              ? Math.max(floor, width / slabs) + straddled * (slabs - 1)
              : floor + (width - floor) / slabs;
      double any =
          points && runsPerFilter > 1
              ? runsPerFilter * one / (1 + (runsPerFilter - 1) * one)
              : runsPerFilter * one;
      double nulls =
          nullShare == 0 || span.nullShare() == 0
              ? 0
              : nullShare * Math.max(span.nullShare(), 1 / slabs);
      return span.withNaN(Math.min(1, any + nulls), 1, slabs);
    }
  }

  /** The starts or the ends of the runs, in order. */
  private static final class Ends {
    private final int[] positions;
    private final long[] sums;

    Ends(int[] positions) {
      this.positions = positions;
      Arrays.sort(positions);
      sums = new long[positions.length + 1];
      for (int at = 0; at < positions.length; at++) {
        sums[at + 1] = sums[at] + positions[at];
      }
    }

    int size() {
      return positions.length;
    }

    int below(int position) {
      int low = 0;
      for (int high = positions.length; low < high; ) {
        int middle = (low + high) >>> 1;
        if (positions[middle] < position) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    /** The sum of the distances to those below. */
    double distance(int position) {
      int count = below(position);
      return (double) ((long) count * position - sums[count]);
    }
  }
}
