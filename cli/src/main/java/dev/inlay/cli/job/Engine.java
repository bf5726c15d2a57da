package dev.inlay.cli.job;

import dev.inlay.planner.Group;
import dev.inlay.rewriter.Rewriter;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import java.util.List;
import java.util.function.BiConsumer;

/** Where a job's groups are rewritten, and what that allows a plan. The job plans and commits. */
public interface Engine {
  /** Makes the engine for one run. */
  interface Starter {
    Starter LOCAL = (table, machine, rewriter, progress) -> new LocalEngine(machine, rewriter);

    Engine start(Table table, Machine machine, Rewriter rewriter, Progress progress);
  }

  /** The threads that rewrite at once. */
  int cores();

  /** The most that one row group may take in memory. */
  long rowGroupWeight();

  /** The most input that is laid out and committed together. */
  long groupBytes();

  /** The machine has the temporary disk that the new files leave. */
  Needs needs(List<Group> groups, Machine machine);

  /** Divides groups into those that are rewritten side by side. Commits fall between rounds. */
  List<List<Group>> rounds(List<Group> groups);

  /** Does the work for each group of a round, each time with a rewriter that is its own. */
  void run(List<Group> round, Transaction transaction, BiConsumer<Group, Rewriting> work);
}
