package dev.inlay.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Some queries, in a random order. */
record Lookups(List<Lookup> all) {
  /** Queries to fit a layout to, and others to judge it by. */
  record Halves(Lookups fitted, Lookups heldOut) {}

  double weight() {
    return all.stream().mapToDouble(Lookup::weight).sum();
  }

  /** The rows that one query reads of these boxes, on average. */
  double rowsRead(List<Box> boxes) {
    return all.isEmpty() ? 0 : weightedRows(boxes) / weight();
  }

  double weightedRows(List<Box> boxes) {
    double sum = 0;
    for (Lookup lookup : all) {
      long rows = 0;
      for (Box box : boxes) {
        rows += lookup.meets(box) ? box.rows() : 0;
      }
      sum += lookup.weight() * rows;
    }
    return sum;
  }

  Lookups having(Predicate<Lookup.Term> wanted) {
    return new Lookups(all.stream().filter(lookup -> lookup.has(wanted)).toList());
  }

  /** At most that many, drawn by weight, with the same weight in all. */
  Lookups atMost(int count) {
    if (all.size() <= count) {
      return this;
    }
    double step = weight() / count;
    List<Lookup> drawn = new ArrayList<>();
    double before = step / 2;
    for (Lookup lookup : all) {
      double draws = Math.floor((before + lookup.weight()) / step) - Math.floor(before / step);
      before += lookup.weight();
      if (draws > 0) {
        drawn.add(lookup.weighing(draws * step));
      }
    }
    return new Lookups(drawn);
  }

  /** A query that ran often falls in both halves, as it will run again. */
  Halves halves() {
    List<Lookup> fitted = new ArrayList<>();
    List<Lookup> heldOut = new ArrayList<>();
    double often = 2 * all.stream().mapToDouble(Lookup::weight).min().orElse(0);
    for (Lookup lookup : all) {
      if (lookup.weight() >= often) {
        fitted.add(lookup.weighing(lookup.weight() / 2));
        heldOut.add(lookup.weighing(lookup.weight() / 2));
      } else {
        (fitted.size() <= heldOut.size() ? fitted : heldOut).add(lookup);
      }
    }
    return new Halves(new Lookups(fitted), new Lookups(heldOut));
  }
}
