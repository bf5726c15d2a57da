package dev.inlay.cli.job;

import dev.inlay.planner.Group;
import dev.inlay.planner.Plan;
import dev.inlay.rewriter.Resources;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Table;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/**
 * Whether a plan fits the disks, found out before anything is written.
 *
 * @param shortage why the new files would not fit, if so
 * @param tempBytes what is left for spilling once they are written
 */
record Room(Needs needs, Optional<String> shortage, long tempBytes) {
  /** About what a thread writes between two commits. */
  private static final long UNCOMMITTED_BYTES_PER_THREAD = 2_000_000_000;

  static Room forPlan(Plan plan, Table table, Request request, Machine machine, Engine engine) {
    Output output = request.output();
    LongSummaryStatistics sizes =
        plan.groups().stream().mapToLong(Group::expectedBytes).summaryStatistics();
    // Where replaced files go at once, each commit makes room for the groups after it.
    boolean reclaims = output == null && table.expiresReplacedFiles() && request.retain().isZero();
    long newBytes =
        reclaims
            ? Math.min(
                sizes.getSum(),
                Math.max(0, sizes.getMax()) + UNCOMMITTED_BYTES_PER_THREAD * engine.cores())
            : sizes.getSum();
    Optional<OutputDisk> disk =
        OutputDisk.at(output == null ? table.location() : output.location());
    Machine left = disk.map(local -> local.leaving(newBytes, machine)).orElse(machine);
    return new Room(
        engine.needs(plan.groups(), left),
        disk.flatMap(local -> local.shortage(newBytes)),
        left.tempBytes());
  }

  /** Fails if the new files do not fit, and else keeps spilling from taking their room. */
  void claim(Resources resources) {
    if (shortage.isPresent()) {
      throw InlayException.failed(shortage.get() + " Nothing was written.");
    }
    resources.temp().limitTo(tempBytes);
  }
}
