package dev.inlay.cli.report;

import dev.inlay.planner.SkipRatios;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The skip ratios of a run, for each key and overall, at each stage that is known. */
final class SkipTable {
  private record Stage(String name, SkipRatios ratios) {}

  private final List<String> keys;
  private final List<Stage> stages = new ArrayList<>();

  SkipTable(List<String> keys, SkipRatios before, SkipRatios expected, @Nullable SkipRatios after) {
    this.keys = keys;
    stages.add(new Stage("before", before));
    stages.add(new Stage("expected", expected));
    if (after != null) {
      stages.add(new Stage("after", after));
    }
  }

  /** A table that stays as it is has one stage to show. */
  void writeText(Page page, boolean changes) {
    List<Stage> shown = changes ? stages : stages.subList(0, 1);
    String names =
        cell(shown, stage -> shown.size() < 3 && stage.equals(shown.get(0)) ? "now" : stage.name());
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Rows skipped", span("by file", names.length()), span("by row group", names.length())));
    rows.add(List.of("by a filter on", names, names));
    for (int key = 0; key < keys.size(); key++) {
      rows.add(row(keys.get(key), shown, ofKey(key)));
    }
    if (keys.size() > 1
        || stages.stream()
            .anyMatch(stage -> !stage.ratios().byKey().contains(stage.ratios().overall()))) {
      rows.add(row("overall", shown, SkipRatios::overall));
    }
    page.table(2, 1, rows);
  }

  private static List<String> row(
      String name, List<Stage> shown, Function<SkipRatios, SkipRatios.Ratio> pick) {
    return List.of(
        name,
        cell(shown, stage -> Units.percent(pick.apply(stage.ratios()).byFile())),
        cell(shown, stage -> Units.percent(pick.apply(stage.ratios()).byRowGroup())));
  }

  /** The stages share one cell, so that a heading can span them. */
  private static String cell(List<Stage> shown, Function<Stage, String> text) {
    StringBuilder cell = new StringBuilder();
    for (Stage stage : shown) {
      String part = text.apply(stage);
      cell.append(
              " ".repeat(Math.max(stage.name().length(), "100.0%".length()) + 2 - part.length()))
          .append(part);
    }
    return cell.toString();
  }

  private static String span(String heading, int width) {
    int dashes = width - heading.length() - 4;
    return dashes < 2
        ? heading
        : "-".repeat(dashes / 2) + " " + heading + " " + "-".repeat(dashes - dashes / 2);
  }

  void writeJson(Json json) {
    writeJson(json, SkipRatios::overall);
    json.objects(
        "byKey",
        IntStream.range(0, keys.size()).boxed().toList(),
        key -> writeJson(json.put("key", keys.get(key)), ofKey(key)));
  }

  private void writeJson(Json json, Function<SkipRatios, SkipRatios.Ratio> pick) {
    json.object(
        "skipRatio",
        () -> stages.forEach(stage -> json.put(stage.name(), pick.apply(stage.ratios()).byFile())));
    json.object(
        "rowGroupSkipRatio",
        () ->
            stages.forEach(
                stage -> json.put(stage.name(), pick.apply(stage.ratios()).byRowGroup())));
  }

  private static Function<SkipRatios, SkipRatios.Ratio> ofKey(int key) {
    return ratios -> ratios.byKey().get(key);
  }
}
