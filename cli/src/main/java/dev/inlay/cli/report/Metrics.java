package dev.inlay.cli.report;

import dev.inlay.cli.job.Outcome;
import dev.inlay.planner.Plan;
import dev.inlay.planner.SkipRatios;
import dev.inlay.stats.ColumnOverlap;
import dev.inlay.table.Snapshot;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Results in Prometheus's text format, for node_exporter's textfile collector. */
public final class Metrics {
  private enum Gauge {
    LAST_RUN_TIMESTAMP_SECONDS("When the command last ended for the table."),
    LAST_RUN_DURATION_SECONDS("How long it took."),
    LAST_RUN_EXIT_CODE("0 for success, 3 if it is safe to retry."),
    LAST_RUN_STATUS("1 for the status that it ended with."),
    TABLE_ROWS("The table's live rows before the run."),
    TABLE_BYTES("The size of its data files before the run."),
    FILES("Its data files."),
    SKIP_RATIO("The share of its rows that a query skips by file."),
    REWRITTEN_BYTES("The size of the files that the run replaced."),
    WRITTEN_BYTES("The size of the files that it wrote."),
    SMALL_FILES("The files that a scan found too small."),
    COLUMN_DEPTH("The mean number of files whose range holds a value of the column.");

    private final String help;

    Gauge(String help) {
      this.help = help;
    }
  }

  /** By labels, since a collector rejects a whole file for one series that stands in it twice. */
  private final Map<Gauge, Map<String, Double>> series = new EnumMap<>(Gauge.class);

  public void add(Turn turn, Instant now) {
    String table = label("table", turn.table());
    put(Gauge.LAST_RUN_TIMESTAMP_SECONDS, table, (double) now.getEpochSecond());
    put(Gauge.LAST_RUN_DURATION_SECONDS, table, turn.elapsed().toMillis() / 1000.0);
    // Entries can share a name, as in two catalogs, and a success must not hide a failure.
    if (series.getOrDefault(Gauge.LAST_RUN_EXIT_CODE, Map.of()).getOrDefault(table, 0.0) == 0) {
      put(Gauge.LAST_RUN_EXIT_CODE, table, turn.exitCode());
    }
    put(Gauge.LAST_RUN_STATUS, table + "," + label("status", turn.status()), 1);
    if (turn.report() instanceof RunReport run) {
      addRun(table, run);
    } else if (turn.report() instanceof ScanReport scan) {
      addTable(table, scan.snapshot());
      put(Gauge.SMALL_FILES, table, scan.scan().sizes().smallFiles());
      for (ColumnOverlap column : scan.scan().columns()) {
        put(
            Gauge.COLUMN_DEPTH,
            table + "," + label("column", column.column().name()),
            column.depth());
      }
    }
  }

  private void addRun(String table, RunReport run) {
    Outcome outcome = run.outcome();
    boolean dryRun = run.request().dryRun();
    String result = stage(table, dryRun ? "expected" : "after");
    addTable(table, outcome.before());
    put(Gauge.FILES, result, outcome.filesAfter());
    put(Gauge.REWRITTEN_BYTES, table, dryRun ? 0 : (double) outcome.bytesRewritten());
    put(Gauge.WRITTEN_BYTES, table, (double) outcome.bytesWritten());
    Plan plan = outcome.plan();
    if (plan != null) {
      put(Gauge.SKIP_RATIO, stage(table, "before"), plan.before().overall().byFile());
    }
    SkipRatios ratios = run.result();
    if (ratios != null) {
      put(Gauge.SKIP_RATIO, result, ratios.overall().byFile());
    }
  }

  private void addTable(String table, Snapshot snapshot) {
    put(Gauge.TABLE_ROWS, table, (double) snapshot.rows());
    put(Gauge.TABLE_BYTES, table, (double) snapshot.bytes());
    put(Gauge.FILES, stage(table, "before"), snapshot.files().size());
  }

  private void put(Gauge gauge, String labels, double value) {
    series.computeIfAbsent(gauge, key -> new LinkedHashMap<>()).put(labels, value);
  }

  private static String stage(String table, String stage) {
    return table + "," + label("stage", stage);
  }

  private static String label(String name, String value) {
    return name + "=\"" + Printable.escape(value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    series.forEach(
        (gauge, values) -> {
          String name = "inlay_" + gauge.name().toLowerCase(Locale.ROOT);
          text.append("# HELP " + name + " " + gauge.help + "\n# TYPE " + name + " gauge\n");
          values.forEach(
              (labels, value) -> text.append(name + "{" + labels + "} " + plain(value) + "\n"));
        });
    return text.toString();
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
