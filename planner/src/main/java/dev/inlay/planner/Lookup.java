package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Filter;
import dev.inlay.table.Column;
import dev.inlay.table.Value;
import dev.inlay.table.partition.PartitionField;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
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

  /** The buckets that it can match, if the field is a bucket and it names its column's values. */
  Optional<Set<Object>> buckets(PartitionField field, List<Column> columns) {
    if (field.kind() != PartitionField.Kind.BUCKET) {
      return Optional.empty();
    }
    Function<Value, Object> hash = field.function();
    Set<Object> buckets = new HashSet<>();
    for (List<Term> terms : alternatives) {
      Optional<Constraint> named =
          terms.stream()
              .filter(term -> columns.get(term.column).equals(field.column()))
              .map(Term::constraint)
              .filter(
                  constraint ->
                      constraint.isEquality()
                          && !constraint.nulls()
                          && constraint.intervals().stream().allMatch(point -> point.low() != null))
              .findAny();
      if (named.isEmpty()) {
        return Optional.empty();
      }
      named
          .get()
          .intervals()
          .forEach(point -> buckets.add(hash.apply(requireNonNull(point.low()))));
    }
    return Optional.of(buckets);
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
