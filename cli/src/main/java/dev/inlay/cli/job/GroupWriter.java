package dev.inlay.cli.job;

import dev.inlay.planner.Cuts;
import dev.inlay.planner.FileNames;
import dev.inlay.planner.Goal;
import dev.inlay.planner.Group;
import dev.inlay.rewriter.RewriteTask;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.zorder.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/**
 * Writes the new files of one group, a second time if the first ones come out at the wrong size.
 * Thread-safe.
 */
final class GroupWriter {
  private final Transaction transaction;

  private final boolean verify;
  private final Progress progress;
  private final FileNames names;
  private final AtomicInteger corrected = new AtomicInteger();

  GroupWriter(Transaction transaction, Goal goal, boolean verify, Progress progress) {
    this.transaction = transaction;

    this.verify = verify;
    this.progress = progress;
    names = new FileNames(goal);
  }

  Transaction.Replacement write(Group group, Rewriting rewriter) {
    Cuts cuts = group.cut(rewriter::sample, rewriter.threads());
    Map<Integer, WrittenFile> files = write(group, cuts.layout(), rewriter);
    long[] bytes = new long[cuts.layout().shape().files()];
    files.forEach((number, file) -> bytes[number] = file.bytes());
    Optional<Cuts> better = cuts.corrected(bytes);
    if (better.isPresent()) {
      corrected.incrementAndGet();
      files.values().forEach(file -> transaction.discard(file.file()));
      progress.advance(-2 * group.liveRows());
      files = write(group, better.get().layout(), rewriter);
    }
    return new Transaction.Replacement(
        group.partition(), group.files(), List.copyOf(files.values()));
  }

  private Map<Integer, WrittenFile> write(Group group, Layout layout, Rewriting rewriter) {
    IntFunction<String> name = names.newGroup();
    List<NewPartition> partitions = group.newPartitions();
    return rewriter.rewrite(
        new RewriteTask(
            group.files(),
            group.columns(),
            layout,
            number ->
                partitions.isEmpty()
                    ? transaction.create(group.partition(), name.apply(number))
                    : transaction.create(
                        group.partition(), partitions.get(number), name.apply(number)),
            verify,
            progress::advance));
  }

  List<String> notes() {
    return corrected.get() == 0
        ? List.of()
        : List.of(
            "The rows of "
                + (corrected.get() == 1 ? "one group" : corrected.get() + " groups")
                + " compressed differently from before, so they were cut a second time to meet the target size. The result may differ from the forecast.");
  }
}
