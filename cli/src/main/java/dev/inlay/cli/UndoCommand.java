package dev.inlay.cli;

import dev.inlay.cli.job.Progress;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.cli.report.UndoReport;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;

/** Takes the last run back. */
final class UndoCommand {
  private UndoCommand() {}

  static Result run(Arguments arguments, Progress progress) {
    try (Table table = Tables.open(arguments.table(), arguments.access(), arguments.threads())) {
      arguments.selectBranch(table);
      progress.start("Undoing", 0);
      return Result.of(new UndoReport(TableHeading.of(table), table.undo()));
    }
  }
}
