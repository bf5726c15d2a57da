package dev.inlay.cli.options;

import java.util.Locale;

/** The commands, and which options each takes. */
public enum Command {
  OPTIMIZE("--table PATH --columns a,b", "Lay a table out by these columns"),
  SCAN("scan --table PATH", "Show how well each column prunes"),
  EXPLAIN("explain --table PATH --query SQL", "Show what a query reads, and why"),
  UNDO("undo --table PATH", "Take the last run back"),
  DEMO("demo [DIR]", "Try it on a sample table"),
  COMPLETION("completion", "Print the completion for bash and zsh");

  private final String synopsis;
  private final String description;

  Command(String synopsis, String description) {
    this.synopsis = synopsis;
    this.description = description;
  }

  /** As it is typed. {@link #OPTIMIZE} is the default and needs no word. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String synopsis() {
    return synopsis;
  }

  public String description() {
    return description;
  }

  public boolean takes(Option option) {
    if (this == COMPLETION) {
      return option == Option.HELP || option == Option.JSON || option == Option.VERSION;
    }
    return switch (option) {
      case JSON, QUIET, HELP, VERSION, MEMORY, THREADS, REPORT -> true;
      case OFFLINE -> this == OPTIMIZE || this == UNDO;
      case TABLE, CATALOG, CONF, BRANCH, OPTIONS_FILE -> this != DEMO;
      case COLUMNS, TARGET_FILE_SIZE, METRICS_FILE -> this == OPTIMIZE || this == SCAN;
      case QUERY, WORKLOAD, QUERY_TABLE -> this == EXPLAIN || this == OPTIMIZE;
      default -> this == OPTIMIZE;
    };
  }
}
