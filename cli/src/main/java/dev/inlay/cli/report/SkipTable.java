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
    List<String> units = new ArrayList<>(List.of("Rows skipped"));
    List<String> names = new ArrayList<>(List.of("by a filter on"));
    for (String unit : List.of("by file", "by row group")) {
      for (int stage = 0; stage < shown.size(); stage++) {
        units.add(stage == 0 ? unit : "");
        names.add(stage == 0 && shown.size() < 3 ? "now" : shown.get(stage).name());
      }
    }
    List<List<String>> rows = new ArrayList<>(List.of(units, names));
    for (int key = 0; key < keys.size(); key++) {
      rows.add(row(keys.get(key), shown, ofKey(key)));
    }
    if (keys.size() > 1) {
      rows.add(row("overall", shown, SkipRatios::overall));
    }
    page.table(2, 1, rows);
  }

  private static List<String> row(
      String name, List<Stage> shown, Function<SkipRatios, SkipRatios.Ratio> pick) {
    List<String> row = new ArrayList<>(List.of(name));
    shown.forEach(stage -> row.add(Units.percent(pick.apply(stage.ratios()).byFile())));
    shown.forEach(stage -> row.add(Units.percent(pick.apply(stage.ratios()).byRowGroup())));
    return row;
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
