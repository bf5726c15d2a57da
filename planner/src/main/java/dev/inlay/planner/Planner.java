package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.table.partition.PartitionTarget;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Shape;
import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans one snapshot of a table, from its footers and a small sample of the columns that are
 * filtered on.
 */
public final class Planner {
  /** Enough to place a bound to within about half a percent of the rows. */
  private static final int FILTER_SAMPLE = 20_000;

  private final Table table;
  private final Wish wish;
  private final Sizing sizing;
  private final Partitions partitions;
  private final List<Column> columns;
  private final List<FileFacts> files;
  private final Forecaster forecaster;
  private final Filters filters;
  private final @Nullable Queries queries;
  private final Selection selection;
  private final Samples samples;

  /**
   * Reads what planning needs, and chooses the keys if the wish has none. The snapshot must have
   * bounds for the keys and for {@link Wish#filtered}.
   */
  public Planner(Table table, Snapshot snapshot, Wish wish, Limits limits, KeyReader reader) {
    this.table = table;
    this.wish = wish;
    sizing = new Sizing(wish.targetFileBytes(), limits);
    columns = wish.columns(snapshot);
    partitions = new Partitions(snapshot);
    files = facts(table, snapshot, columns);
    int picks =
        Math.max(
            FILTER_SAMPLE, Forecaster.sampleSize(sizing.shape(files, FileFacts.dataBytes(files))));
    samples = new Samples(columns, reader, limits.threads());
    forecaster = new Forecaster(table, columns, TableSample.read(files, samples, picks));
    KeySample sample = forecaster.tableSample().of(files, FILTER_SAMPLE);
    filters = new Filters(sample);
    queries =
        wish.workload().queries().isEmpty()
            ? null
            : Queries.of(
                wish.workload(),
                columns,
                sample,
                FileFacts.rowGroups(files).size(),
                partitions.skippedBy(table.statistics(snapshot)));
    selection =
        wish.keys().isEmpty()
            ? new KeyChooser(
                    wish,
                    new Trials(
                        families(files), sizing, forecaster, samples, requireNonNull(queries)))
                .choose()
            : withGivenKeys(sample);
  }

  private Selection withGivenKeys(KeySample sample) {
    Goal goal =
        new Goal(
            wish.keys(),
            Objects.requireNonNullElse(wish.strategy(), Strategy.ZORDER),
            wish.targetFileBytes(),
            wish.fitted());
    if (!wish.choosesPartitioning()) {
      return Selection.given(goal, wish.partitioning(), List.of());
    }
    int fileCount = sizing.shape(files, FileFacts.dataBytes(files)).files();
    boolean partitioned = files.stream().anyMatch(file -> !file.file().partition().isEmpty());
    List<PartitionField> first =
        wish.keys().stream()
            .filter(key -> !partitioned)
            .flatMap(
                key ->
                    Partitioning.of(key, columns.indexOf(key), sample, fileCount, false).stream())
            .map(Partitioning::field)
            .filter(requireNonNull(wish.repartition())::allows)
            .limit(1)
            .toList();
    return Selection.given(
        goal, first, first.isEmpty() ? List.of(Partitioning.NONE_CHOSEN) : List.of());
  }

  public Plan plan(Scope scope, Repartition.KeyScanner scanner) {
    Goal goal = selection.goal();
    Usage usage = queries == null ? new NarrowUsage(filters, goal) : queries.usage(goal.keys());
    List<FileFacts> included =
        files.stream().filter(file -> scope.includes().test(file.file())).toList();
    Predicate<DataFile> stays =
        selection.partitioning().isEmpty()
            ? file -> true
            : target().holds(selection.partitioning());
    List<FileFacts> moving = included.stream().filter(file -> !stays.test(file.file())).toList();
    List<List<FileFacts>> families =
        families(
            included.stream()
                .filter(file -> stays.test(file.file()))
                .filter(mayChange(scope))
                .toList());
    List<FileChooser.Choice> choices =
        Parallel.map(
            families,
            sizing.limits().threads(),
            family ->
                new FileChooser(
                        family,
                        goal,
                        scope,
                        sizing,
                        forecaster,
                        queries == null ? narrowUsage(family) : usage)
                    .choose());
    List<Move> wanted = new ArrayList<>();
    choices.forEach(choice -> wanted.addAll(choice.moves()));
    if (!moving.isEmpty()) {
      wanted.addAll(
          new Divider(
                  selection.partitioning(), target(), goal, sizing, forecaster, samples, partitions)
              .moves(moving, usage, scope.maxBytes(), scanner));
    }
    List<Move> moves = Move.within(scope.maxBytes(), wanted, usage);
    boolean overBudget =
        moves.size() < wanted.size()
            || (scope.maxBytes() < sizing.limits().groupBytes()
                && choices.stream().anyMatch(FileChooser.Choice::inPasses));
    Boxes after = after(moves);
    SkipRatios before = ratios(Boxes.of(files));
    SkipRatios expected = moves.isEmpty() ? before : ratios(after);
    PlanNotes notes = new PlanNotes(goal, columns, files, families(files));
    return new Plan(
        selection,
        wish.workload(),
        moves.stream().map(Move::group).toList(),
        files.size(),
        before,
        expected,
        overBudget && !moves.isEmpty(),
        moves.isEmpty() ? notes.whyNothing(included.size(), overBudget) : null,
        Stream.of(
                table.keyNotes(goal.keys()),
                notes.notes(before, expected),
                queries == null ? List.<String>of() : queries.notes(after, table.writeSettings()))
            .flatMap(List::stream)
            .toList());
  }

  private PartitionTarget target() {
    return requireNonNull(wish.repartition()).target();
  }

  /** Without its workload, a fitted layout would look poor and be undone. */
  private Predicate<FileFacts> mayChange(Scope scope) {
    FileNames names = new FileNames(selection.goal());
    return file ->
        queries != null
            || !wish.fitted()
            || scope.full()
            || names.groupOf(file.file()) == null
            || sizing.isTiny(file)
            || file.hasManyDeletes();
  }

  /** Filters that are spread like the family's own values. */
  private Usage narrowUsage(List<FileFacts> family) {
    Shape shape = sizing.shape(family, FileFacts.dataBytes(family));
    return new NarrowUsage(
        family.size() == files.size() || shape.files() == 1
            ? filters
            : new Filters(forecaster.tableSample().of(family, Forecaster.sampleSize(shape))),
        selection.goal());
  }

  private Boxes after(List<Move> moves) {
    Set<FileFacts> rewritten = Collections.newSetFromMap(new IdentityHashMap<>());
    moves.forEach(move -> rewritten.addAll(move.group().inputs()));
    Boxes kept = Boxes.of(files.stream().filter(file -> !rewritten.contains(file)).toList());
    return Boxes.concat(Stream.concat(moves.stream().map(Move::boxes), Stream.of(kept)).toList());
  }

  /** The columns that {@link #measure} needs bounds for. */
  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** The skip ratios of this table or its copy after a rewrite, for the same filters. */
  public SkipRatios measure(Table rewritten, Snapshot snapshot) {
    return ratios(
        Boxes.of(
            facts(
                rewritten,
                snapshot,
                columnNames().stream().map(name -> Keys.find(name, snapshot)).toList())));
  }

  private SkipRatios ratios(Boxes boxes) {
    List<Integer> keys = selection.goal().keys().stream().map(columns::indexOf).toList();
    Queries judged = queries == null ? null : queries.knowing(partitions);
    SkipRatios ratios =
        judged == null
            ? SkipRatios.of(boxes, filters, keys)
            : SkipRatios.of(boxes, filters, keys, judged.asRun());
    return ratios.with(new Footprint(columns, boxes.files(), filters, judged));
  }

  private static List<List<FileFacts>> families(List<FileFacts> files) {
    return List.copyOf(
        files.stream()
            .collect(
                Collectors.groupingBy(
                    file -> List.of(file.file().partition(), file.signature()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  private List<FileFacts> facts(Table source, Snapshot snapshot, List<Column> bounded) {
    boolean deltaEncodings = table.writeSettings().deltaEncodings();
    return Parallel.map(
        snapshot.files(),
        sizing.limits().threads(),
        file ->
            FileFacts.of(
                file,
                source.footer(file),
                snapshot,
                bounded,
                deltaEncodings,
                partitions.number(file)));
  }
}
