package dev.inlay.planner;

import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Column;
import dev.inlay.table.Snapshot;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.zorder.Strategy;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the layout before planning.
 *
 * @param keys empty to have them chosen from the workload
 * @param strategy null to have it chosen with the keys, and Z-order otherwise
 * @param fitted whether the layout follows a workload, even if this run has none
 * @param repartition null to keep the partitioning
 * @param previous the keys of the last run, which a choice gives up only for a clear gain
 */
public record Wish(
    List<Column> keys,
    @Nullable Strategy strategy,
    long targetFileBytes,
    Workload workload,
    boolean fitted,
    Predicate<Column> previous,
    @Nullable Repartition repartition) {
  /** Filters on further columns count as "may match". */
  private static final int MAX_FILTERED = 12;

  /**
   * The columns that a workload's queries can skip files by inside a partition, the most used
   * first.
   */
  public static List<Column> filtered(Workload workload, Snapshot snapshot) {
    return workload.columnWeights().entrySet().stream()
        .filter(entry -> snapshot.boundedColumns().contains(entry.getKey()))
        .filter(
            entry ->
                snapshot.partitionColumns().stream()
                    .noneMatch(entry.getKey().name()::equalsIgnoreCase))
        .sorted(
            Map.Entry.<Column, Long>comparingByValue()
                .reversed()
                .thenComparing(entry -> entry.getKey().name()))
        .limit(MAX_FILTERED)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The keys first. */
  List<Column> columns(Snapshot snapshot) {
    return Stream.of(
            keys,
            filtered(workload, snapshot),
            partitioning().stream().map(PartitionField::column).toList())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** The fields that the user named. */
  List<PartitionField> partitioning() {
    return repartition == null ? List.of() : repartition.fields();
  }

  boolean choosesPartitioning() {
    return repartition != null && repartition.fields().isEmpty();
  }
}
