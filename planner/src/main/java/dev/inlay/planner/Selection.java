package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.zorder.Strategy;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The layout to reach, and how it was arrived at.
 *
 * @param partitioning what the run applies; empty to keep the table's own
 * @param candidates what was weighed, the best first; empty if the keys were given
 * @param reasons why the winner won, as sentences
 */
public record Selection(
    Goal goal,
    List<PartitionField> partitioning,
    List<Candidate> candidates,
    List<String> reasons) {
  /**
   * One way to lay the table out.
   *
   * @param keys empty to leave the table as it is
   * @param partitioning such as {@code month(ts)}; empty for the table's own
   * @param skipRatio by file, on queries that it was not fitted to
   * @param bytes what it rewrites at most
   */
  public record Candidate(
      List<Column> keys,
      Strategy strategy,
      String partitioning,
      double skipRatio,
      long bytes,
      int files,
      boolean chosen) {
    /** For people, such as "Z-order by a, b". */
    public String description() {
      if (keys.isEmpty()) {
        return "leave as is";
      }
      return (partitioning.isEmpty() ? "" : "partition by " + partitioning + ", ")
          + (strategy == Strategy.SORT ? "sort by " : "Z-order by ")
          + keys.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    double shareRead() {
      return 1 - skipRatio;
    }

    Candidate asChosen() {
      return new Candidate(keys, strategy, partitioning, skipRatio, bytes, files, true);
    }
  }

  static Selection given(Goal goal, List<PartitionField> partitioning, List<String> reasons) {
    // A partition's own column is constant in it, and no later run takes it for a key.
    List<Column> keys =
        goal.keys().stream()
            .filter(
                key ->
                    !partitioning.contains(
                        new PartitionField(key, PartitionField.Kind.IDENTITY, 0)))
            .toList();
    return new Selection(
        keys.isEmpty()
            ? goal
            : new Goal(keys, goal.strategy(), goal.targetFileBytes(), goal.fitted()),
        partitioning,
        List.of(),
        reasons);
  }
}
