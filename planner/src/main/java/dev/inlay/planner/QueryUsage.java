package dev.inlay.planner;

import dev.inlay.planner.Lookup.Term;
import dev.inlay.zorder.Demand;
import dev.inlay.zorder.KeySample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A workload, as a layout by some of its columns sees it. */
final class QueryUsage implements Usage {
  private static final int MIN_FITTED = 256;
  private static final int SAMPLED_PER_QUERY = 4;

  private final Lookups lookups;

  /** Their terms' columns count among the keys. */
  private final Lookups onKeys;

  /**
   * {@code keys} are indexes of columns. A filter on a column that a key implies counts for that
   * key.
   */
  QueryUsage(Lookups lookups, List<Integer> keys, Correlations correlations) {
    this.lookups = lookups;
    Map<Integer, Optional<Integer>> impliedBy = new HashMap<>();
    List<Lookup> kept = new ArrayList<>();
    for (Lookup lookup : lookups.all()) {
      List<List<Term>> alternatives = new ArrayList<>();
      for (List<Term> terms : lookup.alternatives()) {
        Map<Integer, Term> byKey = new TreeMap<>();
        for (Term term : terms) {
          int key = keys.indexOf(term.column());
          if (key >= 0) {
            byKey.put(key, new Term(key, term.constraint()));
          } else if (!term.constraint().nulls()) {
            impliedBy
                .computeIfAbsent(term.column(), column -> correlations.implying(column, keys))
                .ifPresent(
                    other ->
                        byKey.computeIfAbsent(
                            keys.indexOf(other),
                            index -> new Term(index, correlations.carry(term, other))));
          }
        }
        alternatives.add(List.copyOf(byKey.values()));
      }
      if (alternatives.stream().noneMatch(List::isEmpty)) {
        kept.add(lookup.with(alternatives));
      }
    }
    onKeys = new Lookups(kept);
  }

  @Override
  public double rowsRead(List<Box> boxes) {
    return lookups.rowsRead(boxes);
  }

  @Override
  public Demand demand(List<FileFacts> files, KeySample sample) {
    List<KeyScale> scales = sample.keys().stream().map(KeyScale::new).toList();
    List<Demand.Conjunction> seen = new ArrayList<>();
    for (Lookup lookup :
        onKeys.atMost(Math.max(MIN_FITTED, sample.size() / SAMPLED_PER_QUERY)).all()) {
      for (List<Term> terms : lookup.alternatives()) {
        seen.add(
            new Demand.Conjunction(
                lookup.weight(),
                terms.stream().map(term -> condition(term, scales.get(term.column()))).toList()));
      }
    }
    return Demand.like(sample, seen);
  }

  private static Demand.Condition condition(Term term, KeyScale scale) {
    return new Demand.Condition(
        term.column(),
        term.constraint().intervals().stream().map(scale::run).toList(),
        term.constraint().nulls(),
        term.constraint().isEquality());
  }
}
