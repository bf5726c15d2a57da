package dev.inlay.planner;

import dev.inlay.stats.workload.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do, and what it would gain.
 *
 * @param workload what the skip ratios speak of; if it has no queries, narrow filters
 * @param groups empty if there is nothing to do
 * @param overBudget whether more is worth rewriting than the budget lets the groups hold
 * @param whyNothing why there are no groups, as a sentence
 * @param notes what the user should know about the keys and the result, as sentences
 */
public record Plan(
    Selection selection,
    Workload workload,
    List<Group> groups,
    int filesBefore,
    SkipRatios before,
    SkipRatios expected,
    boolean overBudget,
    @Nullable String whyNothing,
    List<String> notes) {
  public Goal goal() {
    return selection.goal();
  }

  public int filesRewritten() {
    return groups.stream().mapToInt(group -> group.inputs().size()).sum();
  }

  public long bytesRewritten() {
    return groups.stream().mapToLong(Group::bytes).sum();
  }

  public long rowsRewritten() {
    return groups.stream().mapToLong(Group::rows).sum();
  }

  public int filesAfter() {
    return filesBefore
        - filesRewritten()
        + groups.stream().mapToInt(group -> group.shape().files()).sum();
  }
}
