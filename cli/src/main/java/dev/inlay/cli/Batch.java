package dev.inlay.cli;

import dev.inlay.cli.job.Deadline;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.BatchReport;
import dev.inlay.cli.report.Page;
import dev.inlay.cli.report.Turn;
import dev.inlay.cli.report.Units;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one command on the tables of an options file in turn. A failure stops no other table. Each
 * result is shown at once and then dropped, since it holds its table's list of files.
 */
record Batch(Console console, Stop stop, Deadline deadline, ResultFiles files) {
  /** Exit codes, the mildest first. So 3, "retry", is returned only if that can mend everything. */
  private static final List<Integer> GRAVITY = List.of(3, 2, 1, 129, 130, 143, 4);

  Result run(List<Arguments> tables, Function<Arguments, Result> command) {
    BatchReport report = new BatchReport();
    Failure gravest = null;
    int failed = 0;
    for (Arguments table : tables) {
      long start = System.nanoTime();
      Result result = attempt(table, command);
      Turn turn = result.turn(table, start);
      report.add(turn);
      files.add(turn);
      show(table, turn, result);
      Failure failure = result.failure();
      if (failure != null) {
        failed++;
        gravest = graver(gravest, failure);
      }
    }
    return new Result(
        report,
        List.of(),
        gravest == null
            ? null
            : new Failure(
                gravest.kind(),
                gravest.exitCode(),
                failed
                    + " of "
                    + Units.count(tables.size(), "table")
                    + " did not finish, for the reasons above. To run one again, add --table."));
  }

  private Result attempt(Arguments table, Function<Arguments, Result> command) {
    if (stop.isRequested()) {
      return new Result(new Turn.Skipped("a signal stopped the run"), List.of(), Failure.by(stop));
    } else if (deadline.isNear()) {
      return Result.of(new Turn.Skipped("the time (--max-time) ran out"));
    }
    return command.apply(table);
  }

  private void show(Arguments table, Turn turn, Result result) {
    if (!table.has(Option.JSON) && !(result.report() instanceof Failure)) {
      Page page = new Page(console.outScreen());
      turn.writeText(page);
      page.gap();
      console.out().print(page);
      console.out().flush();
    }
    Failure failure = result.failure();
    if (failure != null) {
      Page page = new Page(console.errScreen());
      page.item(Page.Tone.BAD, "Error:", turn.table() + ": " + failure.message());
      console.say(page.toString());
    }
  }

  private static Failure graver(@Nullable Failure one, Failure other) {
    Comparator<Failure> order = Comparator.comparingInt(some -> GRAVITY.indexOf(some.exitCode()));
    return one == null || order.compare(other, one) > 0 ? other : one;
  }
}
