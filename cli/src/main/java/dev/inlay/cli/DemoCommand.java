package dev.inlay.cli;

import dev.inlay.cli.job.Progress;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.report.DemoReport;
import dev.inlay.cli.report.RunReport;
import dev.inlay.cli.report.ScanReport;
import dev.inlay.table.InlayException;
import dev.inlay.table.iceberg.SampleTable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes a sample table and optimizes it. It deletes nothing: each run makes a new table beside the
 * earlier ones.
 */
final class DemoCommand {
  private static final int ROWS = 500_000;

  /**
   * Tells the demo's folder from one of the user's, where a new table might be read as part of
   * theirs.
   */
  private static final String MARKER = ".inlay-demo";

  private DemoCommand() {}

  static Result run(Arguments arguments, Progress progress) {
    Arguments common =
        arguments.as(Command.OPTIMIZE).with(Option.THREADS, Integer.toString(arguments.threads()));
    Path folder = newTableFolder(arguments.demoFolder());
    progress.start("Making a sample table", 0);
    SampleTable.create(folder, ROWS);
    Path here = Path.of("").toAbsolutePath();
    String table = (folder.startsWith(here) ? here.relativize(folder) : folder).toString();
    Arguments scan = common.with(Option.TABLE, table);
    ScanReport before = ScanCommand.scan(scan, progress);
    RunReport run = OptimizeCommand.optimize(scan.withColumns(SampleTable.KEYS), progress);
    return Result.of(
        new DemoReport(before, run, ScanCommand.scan(scan, progress)),
        new Result.Next("See the new layout, column by column:", Arguments.of(Command.SCAN, table)),
        new Result.Next(
            "See what other keys would gain, without writing anything:",
            Arguments.of(Command.OPTIMIZE, table)
                .withColumns(List.of("country", "total"))
                .with(Option.DRY_RUN)),
        new Result.Next("Take the run back:", Arguments.of(Command.UNDO, table)));
  }

  private static Path newTableFolder(Path demo) {
    try {
      claim(demo);
      for (int number = 1; ; number++) {
        try {
          return Files.createDirectory(demo.resolve(number == 1 ? "orders" : "orders-" + number));
        } catch (FileAlreadyExistsException e) {
          // An earlier demo made it, so try the next name.
        }
      }
    } catch (IOException e) {
      throw InlayException.refused(
          "The demo cannot write to "
              + demo
              + " ("
              + e.getClass().getSimpleName()
              + "). Name a new folder that you may write to: demo DIR.");
    }
  }

  private static void claim(Path demo) throws IOException {
    Path marker = Files.createDirectories(demo).resolve(MARKER);
    try (Stream<Path> entries = Files.list(demo)) {
      if (entries.findAny().isPresent() && !Files.exists(marker)) {
        throw InlayException.refused(
            demo
                + " holds files that the demo did not make. Name a new or empty folder: demo DIR.");
      }
    }
    Files.writeString(marker, "Inlay's demo makes its sample tables in this folder.\n");
  }
}
