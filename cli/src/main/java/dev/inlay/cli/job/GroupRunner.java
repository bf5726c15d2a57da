package dev.inlay.cli.job;

import dev.inlay.planner.Goal;
import dev.inlay.planner.Group;
import dev.inlay.rewriter.Rewriter;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rewrites a plan's groups and commits them as it goes: a large group on all threads, small ones
 * side by side.
 */
final class GroupRunner {
  /** Often enough that a crash costs little, seldom enough that a table's history stays short. */
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(30);

  /** Finished work does not wait for a group that will take longer than the interval. */
  private static final long LONG_GROUP_BYTES = 2_000_000_000;

  private static final long SMALL_GROUP_BYTES = 64 << 20;
  private static final int SMALL_GROUPS_PER_THREAD = 32;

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
  private final Rewriter rewriter;
  private final Machine machine;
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
      Rewriter rewriter,
      Machine machine,
      Goal goal,
      boolean verify,
      Progress progress,
      Deadline deadline) {
    this.transaction = transaction;
    this.rewriter = rewriter;
    this.machine = machine;
    this.goal = goal;
    this.progress = progress;
    this.deadline = deadline;
    writer = new GroupWriter(transaction, goal, verify, deadline.watching(progress));
  }

  Done run(List<Group> groups) {
    progress.start("Rewriting", 2 * groups.stream().mapToLong(Group::liveRows).sum());
    long smallBytes =
        Math.min(SMALL_GROUP_BYTES, machine.resources().unspilledBytes() / machine.threads());
    Predicate<Group> isSmall =
        group -> groups.size() >= machine.threads() && group.uncompressedBytes() < smallBytes;
    List<Group> small = groups.stream().filter(isSmall).toList();
    int step = SMALL_GROUPS_PER_THREAD * machine.threads();
    for (int from = 0; from < small.size(); from += step) {
      List<Group> some = small.subList(from, Math.min(small.size(), from + step));
      Parallel.run(
          some.size(),
          machine.threads(),
          (thread, at) -> rewrite(some.get(at), rewriter.forThread(thread)));
      commitIfDue();
    }
    for (Group group : groups.stream().filter(isSmall.negate()).toList()) {
      if (group.bytes() > LONG_GROUP_BYTES) {
        commit();
      }
      rewrite(group, rewriter);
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

  private void rewrite(Group group, Rewriter threads) {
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
