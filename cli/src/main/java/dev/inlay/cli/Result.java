package dev.inlay.cli;

import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.report.Page;
import dev.inlay.cli.report.Report;
import dev.inlay.cli.report.Turn;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command ends with.
 *
 * @param next what to type next, which only the text shows
 * @param failure what kept the command from doing all of its work, or null
 */
record Result(Report report, List<Next> next, @Nullable Failure failure) {
  /** A command to suggest, after the sentence that says what for. */
  record Next(String purpose, Arguments arguments) {}

  static Result of(Report report, Next... next) {
    return new Result(report, List.of(next), null);
  }

  static Result failed(Failure failure) {
    return new Result(failure, List.of(), failure);
  }

  Turn turn(Arguments arguments, long startNanos) {
    return new Turn(
        arguments.tableName(),
        report,
        failure == null ? 0 : failure.exitCode(),
        Duration.ofNanos(System.nanoTime() - startNanos));
  }

  String text(Console console) {
    Page page = new Page(console.outScreen());
    report.writeText(page);
    for (int at = 0; at < next.size(); at++) {
      if (at == 0) {
        page.gap();
      }
      page.item(at == 0 ? "Next" : "", next.get(at).purpose());
      page.command(console.command(next.get(at).arguments()));
    }
    return page.toString().stripTrailing();
  }
}
