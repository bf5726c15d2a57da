package dev.inlay.cli.report;

import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import java.util.ArrayList;
import java.util.List;

/** How to use a command. */
public record Help(String program, Command command) implements Report {
  private static final int OPTION_MARGIN = 27;

  @Override
  public void writeText(Page page) {
    page.paragraph(introduction());
    page.gap();
    page.line(Page.Tone.HEADING, "Usage");
    List<List<String>> usages = new ArrayList<>();
    for (Command shown : command == Command.OPTIMIZE ? Command.values() : new Command[] {command}) {
      usages.add(List.of("  " + program + " " + shown.synopsis(), shown.description()));
    }
    page.table(0, 2, usages);
    page.gap();
    page.line(Page.Tone.HEADING, "Options");
    for (Option option : Option.values()) {
      if (command.takes(option)) {
        boolean narrowsScan = command == Command.SCAN && option == Option.COLUMNS;
        page.hang(
            Page.Tone.PLAIN,
            "  " + option.flag() + " " + option.label(),
            OPTION_MARGIN,
            narrowsScan ? "Show only these columns" : option.description());
      }
    }
    page.gap();
    page.paragraph(
        "SIZE is bytes, or such as 128MB or 2GiB."
            + (command.takes(Option.RETAIN) ? " TIME is such as 2h or 3d." : ""));
    page.paragraph(
        "Exit codes: 0 done or nothing to do; 1 failed; 2 wrong use or a refused table; 3 another writer got in the way, safe to retry; 4 commit outcome unknown.");
  }

  private String introduction() {
    return switch (command) {
      case OPTIMIZE ->
          "Inlay rewrites a Parquet folder, an Iceberg or a Delta table so that query engines skip most of it.";
      case SCAN -> "Shows how far the files' ranges overlap in each column. Reads only metadata.";
      case EXPLAIN ->
          "Shows what a query reads after each stage of pushdown. Reads no rows and writes nothing.";
      case UNDO -> "Puts back the files that the last run replaced, if that loses no later change.";
      case COMPLETION -> "Prints a script for your shell's start-up file to source.";
      case DEMO -> "Makes a sample Iceberg table in DIR (default: inlay-demo) and optimizes it.";
    };
  }

  @Override
  public void writeJson(Json json) {
    Page page = new Page(Screen.PLAIN);
    writeText(page);
    json.put("help", page.toString());
  }
}
