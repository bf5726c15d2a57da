package dev.inlay.cli;

import dev.inlay.cli.job.Deadline;
import dev.inlay.cli.job.Engine;
import dev.inlay.cli.job.Intent;
import dev.inlay.cli.job.Machine;
import dev.inlay.cli.job.OptimizeJob;
import dev.inlay.cli.job.Outcome;
import dev.inlay.cli.job.Progress;
import dev.inlay.cli.job.QuerySource;
import dev.inlay.cli.job.Reach;
import dev.inlay.cli.job.Request;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.RunReport;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.cli.report.Units;
import dev.inlay.stats.workload.QueryLog;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import java.time.Duration;
import java.util.List;

/** The default command: plan, and unless it is a dry run, rewrite and commit. */
public final class OptimizeCommand {
  private OptimizeCommand() {}

  static Result run(
      Arguments arguments, Progress progress, Deadline deadline, Engine.Starter engine) {
    long start = System.nanoTime();
    Request request = request(arguments);
    Machine machine = Machine.current(arguments.threads(), arguments.tempDirectory());
    try (Table table = Tables.open(arguments.table(), arguments.access(), machine.threads())) {
      arguments.selectBranch(table);
      if (new Intent(table, request).exists()) {
        return result(
            arguments, optimize(table, request, machine, progress, deadline, engine, start));
      }
    }
    return ScanCommand.suggest(arguments, progress);
  }

  /** Refuses a table for which no keys are known. */
  public static RunReport optimize(Arguments arguments, Progress progress) {
    long start = System.nanoTime();
    Deadline deadline = arguments.deadline();
    Request request = request(arguments);
    Machine machine = Machine.current(arguments.threads(), arguments.tempDirectory());
    try (Table table = Tables.open(arguments.table(), arguments.access(), machine.threads())) {
      arguments.selectBranch(table);
      if (!new Intent(table, request).exists()) {
        throw InlayException.refused(
            "No keys are known for " + table.location() + ". Name columns, or give queries.");
      }
      return optimize(table, request, machine, progress, deadline, Engine.Starter.LOCAL, start);
    }
  }

  private static Request request(Arguments arguments) {
    String where = arguments.where();
    Reach reach =
        new Reach(
            where == null ? null : QueryLog.ofFilter(where),
            arguments.minAge(),
            arguments.maxRewriteBytes());
    if (arguments.output() != null && !reach.equals(Reach.ALL)) {
      throw InlayException.refused(
          "--output writes every row, so it cannot be combined with --where, --min-age or --max-rewrite.");
    }
    return new Request(
        arguments.columns(),
        arguments.has(Option.QUERY) || arguments.has(Option.WORKLOAD)
            ? new QuerySource(
                QueryLog.read(arguments.queries(), arguments.workloads(), arguments.threads()),
                arguments.queryTable())
            : null,
        arguments.strategy(),
        arguments.targetFileBytes(),
        arguments.has(Option.DRY_RUN),
        arguments.has(Option.FULL),
        arguments.has(Option.VERIFY),
        arguments.output(),
        arguments.retain(),
        reach,
        arguments.partitionBy());
  }

  private static RunReport optimize(
      Table table,
      Request request,
      Machine machine,
      Progress progress,
      Deadline deadline,
      Engine.Starter engine,
      long startNanos) {
    Outcome outcome = new OptimizeJob(table, request, machine, progress, deadline, engine).run();
    List<String> refusals =
        request.output() == null
            ? outcome.before().refusals()
            : table.outputRefusals(outcome.before());
    return new RunReport(
        TableHeading.of(table),
        table.expiresReplacedFiles(),
        request,
        outcome,
        refusals,
        Duration.ofNanos(System.nanoTime() - startNanos));
  }

  static Result result(Arguments arguments, RunReport report) {
    int lost = report.outcome().lost().size();
    Output output = report.request().output();
    if (lost > 0) {
      return new Result(
          report,
          List.of(new Result.Next("Rewrite the rest:", arguments)),
          Failure.of(
              InlayException.Kind.CONFLICT,
              "Another writer got in the way of "
                  + Units.count(lost, "group")
                  + " of files. No row was lost; run the command again."));
    } else if (report.outcome().outOfTime()) {
      return Result.of(report, new Result.Next("Go on in the next window:", arguments));
    } else if (!report.hasWork() || !report.refusals().isEmpty()) {
      return Result.of(report);
    } else if (report.request().dryRun()) {
      return Result.of(
          report, new Result.Next("Carry the plan out:", arguments.without(Option.DRY_RUN)));
    } else if (report.outcome().status() == Outcome.Status.PARTIAL) {
      return Result.of(report, new Result.Next("Spend the next budget:", arguments));
    } else if (output != null) {
      return Result.of(
          report,
          new Result.Next(
              "Look at the new folder:",
              arguments
                  .onSameTable(Command.SCAN)
                  .without(Option.CATALOG)
                  .with(Option.TABLE, output.location())));
    } else if (report.expiresReplacedFiles() && report.request().retain().isZero()) {
      return Result.of(report);
    }
    return Result.of(
        report,
        new Result.Next(
            "Run the same command whenever data has arrived. To take this run back:",
            arguments.onSameTable(Command.UNDO)));
  }
}
