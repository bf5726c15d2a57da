package dev.inlay.cli.job;

import dev.inlay.planner.Goal;
import dev.inlay.planner.Keys;
import dev.inlay.planner.Limits;
import dev.inlay.planner.Plan;
import dev.inlay.planner.Planner;
import dev.inlay.planner.Scope;
import dev.inlay.planner.SkipRatios;
import dev.inlay.rewriter.Resources;
import dev.inlay.rewriter.Rewriter;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Tidying;
import dev.inlay.table.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run on one table: scan, plan, rewrite, commit. */
public final class OptimizeJob {
  private final Table table;
  private final Request request;
  private final Intent intent;
  private final Machine machine;
  private final Progress progress;
  private final Deadline deadline;
  private final Engine.Starter starter;

  public OptimizeJob(Table table, Request request, Machine machine, Progress progress) {
    this(table, request, machine, progress, Deadline.NONE);
  }

  public OptimizeJob(
      Table table, Request request, Machine machine, Progress progress, Deadline deadline) {
    this(table, request, machine, progress, deadline, Engine.Starter.LOCAL);
  }

  public OptimizeJob(
      Table table,
      Request request,
      Machine machine,
      Progress progress,
      Deadline deadline,
      Engine.Starter starter) {
    if (request.output() != null && !deadline.equals(Deadline.NONE)) {
      throw InlayException.refused(
          "--output writes every row, so it cannot be combined with --max-time.");
    }
    this.deadline = deadline;
    this.starter = starter;
    this.table = table;
    this.request = request;
    this.intent = new Intent(table, request);
    this.machine = machine;
    this.progress = progress;
  }

  /** Whatever this throws, every row is still in the table. */
  public Outcome run() {
    progress.start("Scanning", 0);
    Predicate<Column> keys = intent.bounded();
    Output output = request.output();
    if (request.dryRun()) {
      Snapshot snapshot = table.scanRows(keys);
      if (output != null) {
        output.check(table, snapshot);
      }
      return run(snapshot, null);
    }
    TempSpace.sweep(machine.tempDirectory());
    try (Transaction transaction =
        output == null
            ? table.begin(keys, request.retain())
            : output.begin(table, table.scanRows(keys))) {
      return run(transaction.snapshot(), transaction);
    }
  }

  private Outcome run(Snapshot snapshot, @Nullable Transaction transaction) {
    if (snapshot.files().isEmpty()) {
      return Outcome.unplanned(snapshot, Needs.of(List.of(), machine), false);
    }
    Intent.Resolved wished = intent.resolve(snapshot);
    Scope scope =
        request.reach().scope(table, snapshot, request.full() || request.output() != null);
    Resources resources = machine.resources();
    try (Rewriter rewriter = new Rewriter(table, resources)) {
      Engine engine =
          deadline
              .beforeReserve(() -> starter.start(table, machine, rewriter, progress))
              .orElse(null);
      if (engine == null) {
        return Outcome.unplanned(snapshot, Needs.of(List.of(), machine), true);
      }
      progress.start("Planning", 0);
      Limits limits = limits(engine, wished.wish().targetFileBytes());
      Planner planner =
          deadline
              .beforeReserve(
                  () -> new Planner(table, snapshot, wished.wish(), limits, rewriter::sample))
              .orElse(null);
      Plan plan =
          planner == null
              ? null
              : deadline.beforeReserve(() -> planner.plan(scope, rewriter::scan)).orElse(null);
      if (planner == null || plan == null) {
        return Outcome.unplanned(snapshot, Needs.of(List.of(), machine), true);
      }
      Goal goal = plan.goal();
      Room room = Room.forPlan(plan, table, request, machine, engine);
      List<String> notes =
          new ArrayList<>(
              Stream.of(
                      wished.notes(),
                      plan.notes(),
                      snapshot.notes(),
                      room.shortage().stream().toList())
                  .flatMap(List::stream)
                  .toList());
      if (transaction == null || plan.groups().isEmpty()) {
        Tidying tidying = transaction == null ? null : tidy(transaction);
        if (transaction != null) {
          notes.addAll(intent.remember(goal, transaction));
        }
        return new Outcome(
            transaction == null
                ? Outcome.Status.DRY_RUN
                : tidying != null && tidying.committed()
                    ? Outcome.Status.OPTIMIZED
                    : Outcome.Status.NOTHING_TO_DO,
            snapshot,
            plan,
            plan.filesAfter(),
            plan.filesRewritten(),
            plan.bytesRewritten(),
            0,
            transaction == null ? null : plan.before(),
            List.of(),
            notes,
            room.needs(),
            tidying,
            false);
      }
      room.claim(resources);
      GroupRunner.Done done =
          new GroupRunner(transaction, engine, goal, request.verify(), progress, deadline)
              .run(plan.groups());
      progress.start("Finishing", 0);
      transaction.finish();
      notes.addAll(done.notes());
      notes.addAll(intent.remember(goal, transaction));
      return new Outcome(
          done.lost().isEmpty() && !plan.overBudget() && !done.outOfTime()
              ? Outcome.Status.OPTIMIZED
              : Outcome.Status.PARTIAL,
          snapshot,
          plan,
          plan.filesBefore() - done.inputFiles() + done.outputFiles(),
          done.inputFiles(),
          done.inputBytes(),
          done.outputBytes(),
          done.inputFiles() == 0 && done.outOfTime() ? plan.before() : measure(planner),
          done.lost(),
          notes,
          room.needs(),
          transaction.tidying(),
          done.outOfTime());
    }
  }

  private Limits limits(Engine engine, long targetFileBytes) {
    return new Limits(
        machine.threads(),
        table.writeSettings().rowGroupBytes(),
        engine.rowGroupWeight(),
        Math.min(engine.groupBytes(), deadline.groupBytes(engine.cores(), targetFileBytes)),
        machine.heapBytes());
  }

  private static @Nullable Tidying tidy(Transaction transaction) {
    transaction.tidy();
    return transaction.tidying();
  }

  /**
   * Returns null if the time is up, or another writer makes the table unreadable just now. Neither
   * is a reason to fail a finished run.
   */
  private @Nullable SkipRatios measure(Planner planner) {
    Output output = request.output();

    try (Table copy = output == null ? null : output.open(machine.threads())) {
      Table result = copy == null ? table : copy;
      return deadline
          .beforeEnd(() -> planner.measure(result, result.scan(Keys.named(planner.columnNames()))))
          .orElse(null);
    } catch (InlayException e) {
      return null;
    }
  }
}
