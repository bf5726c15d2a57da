package dev.inlay.cli.job;

import dev.inlay.planner.Goal;
import dev.inlay.planner.Group;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Rewrites a plan's groups and commits them as it goes. */
final class GroupRunner {
  /** Often enough that a crash costs little, seldom enough that a table's history stays short. */
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(30);

  /** Finished work does not wait for a group that will take longer than the interval. */
  private static final long LONG_GROUP_BYTES = 2_000_000_000;

  /** What was committed, and why the rest was not. */
  record Done(
      int inputFiles,
      long inputBytes,
      int outputFiles,
      long outputBytes,
      List<String> lost,
      List<String> notes,
      boolean outOfTime) {}

  private final Transaction transaction;
  private final Engine engine;
  private final Goal goal;
  private final Progress progress;
  private final Deadline deadline;
  private final GroupWriter writer;
  private final List<Transaction.Replacement> pending =
      Collections.synchronizedList(new ArrayList<>());
  private final List<String> lost = Collections.synchronizedList(new ArrayList<>());
  private long lastCommit = System.nanoTime();
  private int inputFiles;
  private long inputBytes;
  private int outputFiles;
  private long outputBytes;
  private volatile boolean outOfTime;

  GroupRunner(
      Transaction transaction,
      Engine engine,
      Goal goal,
      boolean verify,
      Progress progress,
      Deadline deadline) {
    this.transaction = transaction;
    this.engine = engine;
    this.goal = goal;
    this.progress = progress;
    this.deadline = deadline;
    writer = new GroupWriter(transaction, goal, verify, deadline.watching(progress));
  }

  Done run(List<Group> groups) {
    progress.start("Rewriting", 2 * groups.stream().mapToLong(Group::liveRows).sum());
    for (List<Group> round : engine.rounds(groups)) {
      if (round.stream().anyMatch(group -> group.bytes() > LONG_GROUP_BYTES)) {
        commit();
      }
      engine.run(round, transaction, this::rewrite);
      commitIfDue();
    }
    commit();
    return new Done(
        inputFiles,
        inputBytes,
        outputFiles,
        outputBytes,
        List.copyOf(lost),
        writer.notes(),
        outOfTime);
  }

  private void rewrite(Group group, Rewriting threads) {
    try {
      deadline
          .beforeReserve(() -> writer.write(group, threads))
          .ifPresentOrElse(pending::add, () -> outOfTime = true);
    } catch (InlayException e) {
      if (e.kind() != InlayException.Kind.CONFLICT) {
        throw e;
      }
      lost.add(String.valueOf(e.getMessage()));
    }
  }

  private void commitIfDue() {
    if (System.nanoTime() - lastCommit > COMMIT_INTERVAL.toNanos()) {
      commit();
    }
  }

  private void commit() {
    if (pending.isEmpty()) {
      return;
    }
    Set<Transaction.Replacement> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Transaction.Lost loss : transaction.commit(List.copyOf(pending), goal.keys())) {
      dropped.add(loss.replacement());
      lost.add(loss.reason());
    }
    for (Transaction.Replacement replacement : pending) {
      if (!dropped.contains(replacement)) {
        inputFiles += replacement.inputs().size();
        inputBytes += replacement.inputs().stream().mapToLong(DataFile::bytes).sum();
        outputFiles += replacement.outputs().size();
        outputBytes += replacement.outputs().stream().mapToLong(WrittenFile::bytes).sum();
      }
    }
    pending.clear();
    lastCommit = System.nanoTime();
  }
}
