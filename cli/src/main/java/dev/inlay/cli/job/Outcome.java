package dev.inlay.cli.job;

import dev.inlay.planner.Plan;
import dev.inlay.planner.SkipRatios;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Tidying;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run found and did.
 *
 * @param before the table as it was planned on
 * @param plan null if the table has no files, or the time ran out first
 * @param filesAfter expected in a dry run
 * @param filesRewritten the inputs that were replaced, or would be
 * @param bytesRewritten their size
 * @param after measured from the committed statistics; null in a dry run
 * @param lost why each group that met a concurrent change was dropped
 * @param notes everything else that the user should know, as sentences
 * @param tidying null in a dry run, and for a format without manifests
 * @param outOfTime whether the {@link Deadline} left work undone
 */
public record Outcome(
    Status status,
    Snapshot before,
    @Nullable Plan plan,
    int filesAfter,
    int filesRewritten,
    long bytesRewritten,
    long bytesWritten,
    @Nullable SkipRatios after,
    List<String> lost,
    List<String> notes,
    Needs needs,
    @Nullable Tidying tidying,
    boolean outOfTime) {
  /**
   * How a run ended. {@code PARTIAL} means that some groups were not committed, or did not fit in
   * the budget or the time.
   */
  public enum Status {
    OPTIMIZED,
    PARTIAL,
    DRY_RUN,
    NOTHING_TO_DO
  }

  static Outcome unplanned(Snapshot snapshot, Needs needs, boolean outOfTime) {
    return new Outcome(
        outOfTime ? Status.PARTIAL : Status.NOTHING_TO_DO,
        snapshot,
        null,
        snapshot.files().size(),
        0,
        0,
        0,
        null,
        List.of(),
        snapshot.notes(),
        needs,
        null,
        outOfTime);
  }
}
