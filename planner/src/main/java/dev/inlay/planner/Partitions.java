package dev.inlay.planner;

import dev.inlay.stats.workload.FilePruner;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.partition.NewPartition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbers a snapshot's partitions, so that a query can note which of them it skips. */
final class Partitions {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<DataFile> firstFiles = new ArrayList<>();

  private final List<Planned> planned = new ArrayList<>();

  /**
   * A partition that a plan makes, inside the one with the number {@code parent} unless that is
   * negative.
   */
  private record Planned(int parent, NewPartition partition) {}

  Partitions(Snapshot snapshot) {
    for (DataFile file : snapshot.files()) {
      if (numbers.putIfAbsent(file.partition(), firstFiles.size()) == null) {
        firstFiles.add(file);
      }
    }
  }

  /** Partitions that came later share a number that no query skips. */
  int number(DataFile file) {
    return numbers.getOrDefault(file.partition(), firstFiles.size());
  }

  /** Numbers a new partition, which lies inside a present one if that is named. */
  int add(@Nullable String parent, NewPartition partition) {
    return numbers.computeIfAbsent(
        partition.directoryIn(Objects.requireNonNullElse(parent, "")),
        name -> {
          planned.add(new Planned(numbers.getOrDefault(parent, -1), partition));
          return firstFiles.size() + planned.size();
        });
  }

  /** Adds the new partitions that a query skips by more than their bounds. */
  Lookup withPlanned(Lookup lookup, List<Column> columns) {
    BitSet skipped = (BitSet) lookup.skippedPartitions().clone();
    Map<Integer, Optional<Set<Object>>> buckets = new HashMap<>();
    for (int at = 0; at < planned.size(); at++) {
      Planned next = planned.get(at);
      boolean skips = next.parent >= 0 && skipped.get(next.parent);
      for (int field = 0; field < next.partition.fields().size(); field++) {
        Object value = next.partition.values().get(field);
        skips |=
            buckets
                .computeIfAbsent(
                    field, index -> lookup.buckets(next.partition.fields().get(index), columns))
                .filter(wanted -> !wanted.contains(value))
                .isPresent();
      }
      skipped.set(firstFiles.size() + 1 + at, skips);
    }
    return lookup.skipping(skipped);
  }

  Function<Filter, BitSet> skippedBy(TableStatistics statistics) {
    FilePruner pruner = new FilePruner(statistics);
    List<Column> sources = statistics.partitionColumns();
    return filter -> {
      BitSet skipped = new BitSet(0);
      if (filter.comparisons().stream()
          .anyMatch(comparison -> sources.contains(comparison.column()))) {
        for (int number = 0; number < firstFiles.size(); number++) {
          skipped.set(number, pruner.byPartition(filter, firstFiles.get(number)) == Match.CANNOT);
        }
      }
      return skipped;
    };
  }
}
