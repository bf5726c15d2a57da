package dev.inlay.planner;

import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Filter;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A query in terms of a plan's columns.
 *
 * @param alternatives an OR of ANDs, each in the order of its columns
 * @param filter as the query wrote it
 */
record Lookup(
    double weight, List<List<Term>> alternatives, Filter filter, BitSet skippedPartitions) {
  /** What passes of the column at an index. */
  record Term(int column, Constraint constraint) {
    boolean meets(Box box) {
      return (constraint.nulls() && box.mayHoldNull(column))
          || constraint.meets(box.bounds().get(column));
    }
  }

  Lookup(double weight, List<List<Term>> alternatives, Filter filter) {
    this(weight, alternatives, filter, new BitSet(0));
  }

  boolean meets(Box box) {
    if (skippedPartitions.get(box.partition())) {
      return false;
    }
    for (List<Term> terms : alternatives) {
      int met = 0;
      while (met < terms.size() && terms.get(met).meets(box)) {
        met++;
      }
      if (met == terms.size()) {
        return true;
      }
    }
    return false;
  }

  boolean has(Predicate<Term> wanted) {
    return alternatives.stream().anyMatch(terms -> terms.stream().anyMatch(wanted));
  }

  Lookup weighing(double newWeight) {
    return new Lookup(newWeight, alternatives, filter, skippedPartitions);
  }

  Lookup skipping(BitSet partitions) {
    return new Lookup(weight, alternatives, filter, partitions);
  }

  Lookup with(List<List<Term>> others) {
    return new Lookup(weight, others, filter, skippedPartitions);
  }

  Lookup map(UnaryOperator<Term> change) {
    return with(alternatives.stream().map(terms -> terms.stream().map(change).toList()).toList());
  }
}
