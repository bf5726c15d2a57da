package dev.inlay.planner;

import dev.inlay.stats.workload.FilePruner;
import dev.inlay.stats.workload.Filter;
import dev.inlay.stats.workload.Match;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.TableStatistics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Numbers a snapshot's partitions, so that a query can note which of them it skips. */
final class Partitions {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<DataFile> firstFiles = new ArrayList<>();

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
