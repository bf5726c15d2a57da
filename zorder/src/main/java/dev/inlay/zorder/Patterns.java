package dev.inlay.zorder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A workload's demand. Filters on the same keys form a <em>pattern</em>, within which the keys are
 * taken as independent, so that the work does not grow with the number of queries.
 */
final class Patterns extends Demand {
  private static final int MAX_PATTERNS = 24;

  /** Narrow filters on every key, just enough to decide where no query does. */
  private static final double BACKGROUND = 0.001;

  /** How often a pattern is asked, and what it asks of each of its keys. */
  record Pattern(double weight, List<Spread> spreads) {}

  private final List<Pattern> patterns = new ArrayList<>();

  Patterns(KeySample sample, List<Conjunction> seen) {
    List<List<Conjunction>> alike = alike(seen);
    List<List<Conjunction>> kept =
        new ArrayList<>(alike.subList(0, Math.min(MAX_PATTERNS, alike.size())));
    kept.addAll(
        alike(
            alike.stream()
                .skip(MAX_PATTERNS)
                .flatMap(List::stream)
                .flatMap(Patterns::keyByKey)
                .toList()));
    for (List<Conjunction> some : kept) {
      patterns.add(
          new Pattern(
              weight(some),
              IntStream.range(0, some.get(0).conditions().size())
                  .mapToObj(at -> Spread.like(sample, some, at))
                  .toList()));
    }
    for (int key = 0; key < sample.keys().size(); key++) {
      patterns.add(
          new Pattern(
              BACKGROUND * Math.max(1, weight(seen)) / sample.keys().size(),
              List.of(Spread.even(sample, key))));
    }
  }

  /** The heaviest first. */
  private static List<List<Conjunction>> alike(List<Conjunction> conjunctions) {
    Map<List<Integer>, List<Conjunction>> byKeys = new LinkedHashMap<>();
    for (Conjunction conjunction : conjunctions) {
      List<Integer> keys = new ArrayList<>();
      conjunction
          .conditions()
          .forEach(condition -> keys.add(condition.points() ? ~condition.key() : condition.key()));
      byKeys.computeIfAbsent(keys, unused -> new ArrayList<>()).add(conjunction);
    }
    return byKeys.values().stream()
        .sorted(Comparator.comparingDouble(Patterns::weight).reversed())
        .toList();
  }

  private static Stream<Conjunction> keyByKey(Conjunction rare) {
    return rare.conditions().stream()
        .map(
            condition ->
                new Conjunction(rare.weight() / rare.conditions().size(), List.of(condition)));
  }

  static double weight(List<Conjunction> conjunctions) {
    double weight = 0;
    for (Conjunction conjunction : conjunctions) {
      weight += conjunction.weight();
    }
    return weight;
  }

  @Override
  Prospect prospect(List<Span> box, int parts) {
    return new PatternGrid(patterns, box, parts);
  }

  @Override
  boolean isEven() {
    return false;
  }
}
