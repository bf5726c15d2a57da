package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans one snapshot of a table, from its footers and a small sample of its keys. */
public final class Planner {
  /** Enough to place a bound to within about half a percent of the rows. */
  private static final int FILTER_SAMPLE = 20_000;

  private final Table table;
  private final Goal goal;
  private final Limits limits;
  private final List<FileFacts> files;
  private final TableSample sample;
  private final Filters filters;

  /** Reads what planning needs. The snapshot must have bounds for the goal's keys. */
  public Planner(Table table, Snapshot snapshot, Goal goal, Limits limits, KeyReader reader) {
    this.table = table;
    this.goal = goal;
    this.limits = limits;
    files = facts(table, snapshot, goal.keys());
    int picks =
        Math.max(
            FILTER_SAMPLE,
            Forecaster.sampleSize(
                new Sizing(goal.targetFileBytes(), limits)
                    .shape(files, FileFacts.dataBytes(files))));
    sample = TableSample.read(files, new Samples(goal.keys(), reader, limits.threads()), picks);
    filters = new Filters(sample.of(files, FILTER_SAMPLE));
  }

  public Plan plan() {
    Map<List<String>, List<FileFacts>> families =
        files.stream()
            .collect(
                Collectors.groupingBy(
                    file -> List.of(file.file().partition(), file.signature()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    Sizing sizing = new Sizing(goal.targetFileBytes(), limits);
    Forecaster forecaster = new Forecaster(table, goal, sample);
    List<FileChooser.Choice> choices =
        Parallel.map(
            List.copyOf(families.values()),
            limits.threads(),
            family -> new FileChooser(family, sizing, forecaster).choose());
    List<Group> groups = choices.stream().flatMap(choice -> choice.groups().stream()).toList();
    SkipRatios before = ratios(Boxes.of(files));
    SkipRatios expected =
        ratios(Boxes.concat(choices.stream().map(FileChooser.Choice::boxes).toList()));
    PlanNotes notes = new PlanNotes(goal, files, List.copyOf(families.values()));
    return new Plan(
        goal,
        groups,
        files.size(),
        before,
        expected,
        groups.isEmpty() ? notes.whyNothing() : null,
        Stream.concat(table.keyNotes(goal.keys()).stream(), notes.notes(before, expected).stream())
            .toList());
  }

  /**
   * The skip ratios of this table or its copy after a rewrite, for the same filters. {@code keys}
   * are the goal's, as that table names them.
   */
  public SkipRatios measure(Table rewritten, Snapshot snapshot, List<Column> keys) {
    return ratios(Boxes.of(facts(rewritten, snapshot, keys)));
  }

  private SkipRatios ratios(Boxes boxes) {
    return SkipRatios.of(boxes, filters, goal.keys().size());
  }

  private List<FileFacts> facts(Table source, Snapshot snapshot, List<Column> keys) {
    boolean deltaEncodings = table.writeSettings().deltaEncodings();
    return Parallel.map(
        snapshot.files(),
        limits.threads(),
        file -> FileFacts.of(file, source.footer(file), snapshot, keys, deltaEncodings));
  }
}
