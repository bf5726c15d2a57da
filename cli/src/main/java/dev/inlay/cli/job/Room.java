package dev.inlay.cli.job;

import dev.inlay.planner.Group;
import dev.inlay.planner.Plan;
import dev.inlay.rewriter.Resources;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Table;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Whether a plan fits the disks, found out before anything is written.
 *
 * @param shortage why the new files would not fit, if so
 * @param tempBytes what is left for spilling once they are written
 */
record Room(Needs needs, Optional<String> shortage, long tempBytes) {
  static Room forPlan(Plan plan, Table table, Request request, Machine machine) {
    Output output = request.output();
    LongStream sizes = plan.groups().stream().mapToLong(Group::expectedBytes);
    // Where replaced files go at once, each commit makes room for the next group.
    long newBytes =
        output == null && table.expiresReplacedFiles() && request.retain().isZero()
            ? sizes.max().orElse(0)
            : sizes.sum();
    Optional<OutputDisk> disk =
        OutputDisk.at(output == null ? table.location() : output.location());
    Machine left = disk.map(local -> local.leaving(newBytes, machine)).orElse(machine);
    return new Room(
        Needs.of(plan.groups(), left),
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
