package dev.inlay.cli.html;

import dev.inlay.cli.job.Outcome;
import dev.inlay.cli.report.ExplainReport;
import dev.inlay.cli.report.Ranking;
import dev.inlay.cli.report.RunReport;
import dev.inlay.cli.report.Units;
import dev.inlay.planner.Footprint;
import dev.inlay.planner.Plan;
import dev.inlay.planner.Selection;
import dev.inlay.planner.SkipRatios;
import dev.inlay.stats.workload.Query;
import dev.inlay.table.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run or a dry run: the table before and after. */
final class RunPage {
  private static final int MOST_QUERIES = 20;
  private static final int MOST_CANDIDATES = 20;

  private record Stage(String title, SkipRatios ratios, Footprint files) {}

  private final Markup html;
  private final RunReport run;
  private final Plan plan;
  private final List<Stage> stages = new ArrayList<>();

  private RunPage(Markup html, RunReport run, Plan plan) {
    this.html = html;
    this.run = run;
    this.plan = plan;
    SkipRatios result = run.outcome().filesRewritten() == 0 ? null : run.result();
    add(result == null && !run.hasWork() ? "Now" : "Before", plan.before());
    if (result != null) {
      add(run.request().dryRun() ? "Expected" : "After", result);
    }
  }

  private void add(String title, SkipRatios ratios) {
    Footprint files = ratios.footprint();
    if (files != null) {
      stages.add(new Stage(title, ratios, files));
    }
  }

  static void write(Markup html, RunReport run) {
    Plan plan = run.outcome().plan();
    RunPage page = plan == null ? null : new RunPage(html, run, plan);
    if (page == null || page.stages.isEmpty()) {
      html.element("section", () -> html.facts(run::writeText));
    } else {
      page.write();
    }
  }

  private void write() {
    html.element("div class=tiles", this::tiles);
    List<Charts.View> views =
        stages.stream()
            .map(stage -> new Charts.View(stage.title, stage.files.files(), null))
            .toList();
    List<Axis> axes = axes();
    if (axes.size() > 1) {
      List<Axis> pair =
          axes.subList(0, 2).stream()
              .sorted(
                  Comparator.comparingLong(
                      axis -> views.get(0).count(axis) - views.get(views.size() - 1).count(axis)))
              .toList();
      new Charts(html).boxes(pair.get(0), pair.get(1), views);
    }
    html.element("section", () -> html.element("h2", "Summary").facts(run::writeText));
    html.card(
        run.hasWorkload() ? "Rows skipped by each query" : "Rows skipped by a filter on each key",
        run.hasWorkload()
            ? "The share of the table's rows in files that the query rules out, for the most frequent queries."
            : "The share of the table's rows in files that a narrow filter rules out, on average.",
        run.hasWorkload() ? this::queries : this::keys);
    html.card(
        "Each column's file ranges",
        HtmlReport.RANGES_HINT,
        () -> {
          Charts charts = new Charts(html);
          charts.legend("a filter for the marked value");
          axes.forEach(axis -> charts.ranges(axis, views, details(axis.column())));
        });
    if (!plan.selection().candidates().isEmpty()) {
      html.card("Candidate layouts", "Best first. " + Ranking.CAVEAT, this::candidates);
    }
  }

  private void tiles() {
    Outcome outcome = run.outcome();
    double was = 1 - plan.before().overall().byFile();
    double is = 1 - stages.get(stages.size() - 1).ratios.overall().byFile();
    html.tile(
        run.hasWorkload() ? "Rows that a query reads" : "Rows that a filter reads",
        change(Units.percent(was), Units.percent(is)),
        stages.size() > 1 && is > 0 && was > 1.05 * is
            ? Units.decimal(was / is) + " times fewer"
            : "by the files' bounds");
    html.tile(
        "Files",
        change(Units.number(plan.filesBefore()), Units.number(outcome.filesAfter())),
        "target size " + Units.bytes(plan.goal().targetFileBytes()));
    html.tile(
        run.request().dryRun() ? "To rewrite" : "Rewritten",
        Units.bytes(outcome.bytesRewritten()),
        "of "
            + Units.bytes(outcome.before().bytes())
            + ", "
            + Units.count(outcome.before().rows(), "row"));
    html.tile(
        run.request().dryRun() ? "Planned in" : "Time",
        Units.time(run.elapsed()),
        "keys: " + String.join(", ", run.keys()));
  }

  private String change(String before, String after) {
    return stages.size() == 1 ? before : before + " → " + after;
  }

  /** The keys first. */
  private List<Axis> axes() {
    Footprint files = stages.get(0).files;
    return IntStream.concat(
            plan.goal().keys().stream().mapToInt(files.columns()::indexOf),
            IntStream.range(0, files.columns().size()))
        .distinct()
        .mapToObj(index -> Axis.of(files, index))
        .toList();
  }

  private List<String> details(Column column) {
    int key = plan.goal().keys().indexOf(column);
    return stages.stream()
        .map(
            stage ->
                key < 0
                    ? "not a key"
                    : Units.percent(stage.ratios.byKey().get(key).byFile()) + " skipped on average")
        .toList();
  }

  private List<String> headings(String... first) {
    return Stream.concat(Stream.of(first), stages.stream().map(Stage::title)).toList();
  }

  private void keys() {
    html.table(
        "bars",
        headings("Key"),
        () -> {
          for (int at = 0; at < run.keys().size(); at++) {
            html.raw("<tr>").cells(run.keys().get(at));
            for (Stage stage : stages) {
              html.bar(stage.ratios.byKey().get(at).byFile());
            }
          }
        });
  }

  private void queries() {
    List<Query> shown =
        plan.workload().queries().stream()
            .sorted(Comparator.comparingLong(Query::weight).reversed())
            .filter(query -> stages.get(0).files.skipRatio(query.filter()) != null)
            .limit(MOST_QUERIES)
            .toList();
    html.table(
        "bars",
        headings("Query", "Runs"),
        () -> {
          for (Query query : shown) {
            html.raw("<tr>").element("td class=sql", ExplainReport.brief(query.text()));
            html.cells(Units.number(query.weight()));
            for (Stage stage : stages) {
              html.bar(Objects.requireNonNullElse(stage.files.skipRatio(query.filter()), 0.0));
            }
          }
          html.raw("<tr class=chosen>")
              .cells(
                  "All " + Units.number(plan.workload().queries().size()) + " together",
                  Units.number(plan.workload().weight()));
          stages.forEach(stage -> html.bar(stage.ratios.overall().byFile()));
        });
  }

  private void candidates() {
    List<Selection.Candidate> all = plan.selection().candidates();
    html.table(
        "bars",
        List.of("Layout", "Files", "Rewrites", "Rows skipped"),
        () -> {
          for (int rank = 0; rank < all.size(); rank++) {
            Selection.Candidate one = all.get(rank);
            if (rank < MOST_CANDIDATES || one.chosen() || one.keys().isEmpty()) {
              html.raw(one.chosen() ? "<tr class=chosen>" : "<tr>");
              html.cells(
                  (rank + 1) + ". " + one.description() + (one.chosen() ? " (chosen)" : ""),
                  Units.number(one.files()),
                  Units.bytes(one.bytes()));
              html.bar(one.skipRatio());
            }
          }
        });
  }
}
