package dev.inlay.cli.report;

import java.time.Duration;

/**
 * What a command did with one table.
 *
 * @param table as the user named it, without credentials
 * @param report the failure itself, if there is nothing else to show
 */
public record Turn(String table, Report report, int exitCode, Duration elapsed) implements Report {
  /** Stands for the report of a table whose turn never came. */
  public record Skipped(String because) implements Report {
    @Override
    public void writeText(Page page) {
      page.item(Page.Tone.WARNING, "Skipped", "Not started, because " + because + ".");
    }

    @Override
    public void writeJson(Json json) {
      json.put("status", "skipped").put("message", "Not started, because " + because + ".");
    }
  }

  /** One word for a summary or a metric. */
  public String status() {
    if (report instanceof RunReport run) {
      return run.status();
    } else if (report instanceof Skipped) {
      return "skipped";
    } else if (report instanceof SuggestionReport) {
      return "no-keys";
    }
    return exitCode == 0 ? "done" : "error";
  }

  @Override
  public void writeText(Page page) {
    if (report instanceof Skipped) {
      page.item("Table", table);
    }
    report.writeText(page);
  }

  @Override
  public void writeJson(Json json) {
    json.put("name", table).put("exitCode", exitCode);
    json.object("result", () -> report.writeJson(json));
  }
}
