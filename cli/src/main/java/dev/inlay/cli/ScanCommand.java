package dev.inlay.cli;

import dev.inlay.cli.job.Progress;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.ScanReport;
import dev.inlay.cli.report.SuggestionReport;
import dev.inlay.cli.report.TableHeading;
import dev.inlay.planner.Keys;
import dev.inlay.planner.SuggestedKeys;
import dev.inlay.stats.TableScan;
import dev.inlay.table.Column;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Shows how well each column prunes, from metadata alone. */
final class ScanCommand {
  private ScanCommand() {}

  static Result run(Arguments arguments, Progress progress) {
    ScanReport report = scan(arguments, progress);
    if (report.scan().rows() == 0 || report.scan().columns().isEmpty()) {
      return Result.of(report);
    }
    Arguments dryRun = arguments.as(Command.OPTIMIZE).with(Option.DRY_RUN);
    return Result.of(
        report,
        report.named() && report.scan().columns().size() <= Keys.MAX_KEYS
            ? new Result.Next("See what a layout by these columns would gain:", dryRun)
            : new Result.Next(
                "Choose the two to four columns that queries filter on most, and see what a layout by them would gain:",
                dryRun.withColumns(List.of("COLUMN1", "COLUMN2"))));
  }

  /** For a run that has nothing to say what the keys are. */
  static Result suggest(Arguments arguments, Progress progress) {
    ScanReport scan = scan(arguments, progress);
    List<String> keys = SuggestedKeys.of(scan.scan(), scan.snapshot());
    SuggestionReport report = new SuggestionReport(scan, keys);
    return keys.isEmpty()
        ? Result.of(report)
        : Result.of(
            report,
            new Result.Next(
                "See what a layout by the suggested keys would gain:",
                arguments.withColumns(keys).with(Option.DRY_RUN)));
  }

  static ScanReport scan(Arguments arguments, Progress progress) {
    List<String> names = arguments.columns();
    Long targetBytes = arguments.targetFileBytes();
    Predicate<Column> wanted = names.isEmpty() ? column -> true : Keys.named(names);
    try (Table table = Tables.open(arguments.table(), arguments.access(), arguments.threads())) {
      arguments.selectBranch(table);
      progress.start("Scanning", 0);
      Snapshot snapshot = table.scan(wanted);
      for (String name : names) {
        if (!snapshot.columns().isEmpty()
            && snapshot.partitionColumns().stream().noneMatch(name::equalsIgnoreCase)) {
          // Refuses an unknown name, and suggests the nearest.
          Keys.find(name, snapshot);
        }
      }
      TableScan scan =
          TableScan.of(
              snapshot,
              Objects.requireNonNullElse(targetBytes, table.writeSettings().targetFileBytes()));
      List<Column> unordered =
          snapshot.columns().stream()
              .filter(wanted)
              .filter(column -> !column.isOrderable())
              .toList();
      return new ScanReport(TableHeading.of(table), snapshot, scan, unordered, !names.isEmpty());
    }
  }
}
