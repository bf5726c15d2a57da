package dev.inlay.cli.report;

import dev.inlay.planner.Plan;
import dev.inlay.planner.SkipRatios;
import java.util.ArrayList;
import java.util.List;

/** A line for each table of an options file, and in JSON their whole results. */
public final class BatchReport implements Report {
  public static final List<String> HEADINGS =
      List.of("Table", "Status", "Files", "Rows skipped", "Rewritten", "Time");

  private final List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
  private final List<String> results = new ArrayList<>();
  private boolean failed;
  private boolean unfinished;

  public void add(Turn turn) {
    rows.add(row(turn));
    results.add(Json.of(turn));
    failed |= turn.exitCode() != 0;
    unfinished |= turn.status().equals("partial") || turn.status().equals("skipped");
  }

  /** The cells under {@link #HEADINGS}. */
  public static List<String> row(Turn turn) {
    String files = "-";
    String skipped = "-";
    String rewritten = "-";
    if (turn.report() instanceof RunReport run) {
      Plan plan = run.outcome().plan();
      SkipRatios result = run.result();
      files =
          change(
              Units.number(run.outcome().before().files().size()),
              Units.number(run.outcome().filesAfter()));
      rewritten = Units.bytes(run.outcome().bytesRewritten());
      if (plan != null && result != null) {
        skipped =
            change(
                Units.percent(plan.before().overall().byFile()),
                Units.percent(result.overall().byFile()));
      }
    } else if (turn.report() instanceof ScanReport scan) {
      files = Units.number(scan.scan().files());
    }
    return List.of(
        turn.table(), turn.status(), files, skipped, rewritten, Units.time(turn.elapsed()));
  }

  private static String change(String before, String after) {
    return before.equals(after) ? after : before + " to " + after;
  }

  @Override
  public void writeText(Page page) {
    page.table(1, 2, rows);
  }

  @Override
  public void writeJson(Json json) {
    json.put("status", failed ? "error" : unfinished ? "partial" : "done").embed("tables", results);
  }
}
