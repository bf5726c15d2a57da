package dev.inlay.cli.job;

import dev.inlay.planner.Goal;
import dev.inlay.planner.Keys;
import dev.inlay.planner.Remembered;
import dev.inlay.planner.Repartition;
import dev.inlay.planner.Wish;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the layout that a run is after: in the columns that it names, else in its workload, else in
 * what the table remembers, else in the table's sort order.
 */
public final class Intent {
  private final Table table;
  private final Request request;
  private final @Nullable String stored;
  private final @Nullable Remembered remembered;

  /** A wish, and what the user should know about where it came from. */
  record Resolved(Wish wish, List<String> notes) {}

  public Intent(Table table, Request request) {
    this.table = table;
    this.request = request;
    stored = request.columns().isEmpty() ? table.rememberedLayout() : null;
    remembered = stored == null ? null : Remembered.parse(stored).orElse(null);
  }

  /** Whether anything says what to lay the table out by. */
  public boolean exists() {
    return request.queries() != null || namesKeys();
  }

  private boolean namesKeys() {
    return !request.columns().isEmpty()
        || stored != null
        || !table.sortColumns().isEmpty()
        || !partitionColumns().isEmpty();
  }

  /** The columns whose bounds planning needs. */
  Predicate<Column> bounded() {
    QuerySource queries = request.queries();
    return Keys.named(request.columns().isEmpty() ? table.sortColumns() : request.columns())
        .or(Keys.named(partitionColumns()))
        .or(this::wasKey)
        .or(request.reach()::needs)
        .or(column -> queries != null && queries.log().mentions(column));
  }

  private List<String> partitionColumns() {
    return request.partitionBy() == null ? List.of() : request.partitionBy().columns();
  }

  private @Nullable Repartition repartition(Snapshot snapshot) {
    return request.partitionBy() == null
        ? null
        : request.partitionBy().bind(table, snapshot, request.output());
  }

  /** Where the partitioning is about to be replaced, its columns can be keys again. */
  private Keys keys(List<String> names, Snapshot snapshot) {
    boolean replaced = !partitionColumns().isEmpty() && request.output() == null;
    return Keys.resolve(
        names,
        replaced
            ? new Snapshot(
                snapshot.columns(),
                snapshot.boundedColumns(),
                List.of(),
                snapshot.files(),
                snapshot.refusals(),
                snapshot.notes())
            : snapshot);
  }

  private boolean wasKey(Column column) {
    return remembered != null && remembered.isKey(column);
  }

  Resolved resolve(Snapshot snapshot) {
    QuerySource queries = request.queries();
    if (queries == null) {
      return withoutWorkload(snapshot, List.of());
    }
    Workload workload = queries.bind(table, table.statistics(snapshot));
    List<Column> filtered = Wish.filtered(workload, snapshot);
    Keys keys =
        request.columns().isEmpty()
            ? new Keys(List.of(), List.of())
            : keys(request.columns(), snapshot);
    if (filtered.stream()
        .anyMatch(column -> keys.columns().isEmpty() || keys.columns().contains(column))) {
      return new Resolved(
          new Wish(
              keys.columns(),
              request.strategy(),
              targetFileBytes(),
              workload,
              true,
              this::wasKey,
              repartition(snapshot)),
          keys.notes());
    }
    List<String> notes = new ArrayList<>(workload.sentences());
    notes.add(
        0,
        keys.columns().isEmpty()
            ? "No query filters on a column of this table that could be a key."
            : "No query filters on a key, so the workload is not used.");
    if (!namesKeys()) {
      throw InlayException.refused(
          String.join(" ", notes)
              + " Check the queries with the explain command, or name the keys with --columns.");
    }
    return withoutWorkload(snapshot, notes);
  }

  private Resolved withoutWorkload(Snapshot snapshot, List<String> earlierNotes) {
    List<String> notes = new ArrayList<>(earlierNotes);
    if (!request.columns().isEmpty()) {
      return named(request.columns(), Strategy.ZORDER, false, notes, snapshot);
    } else if (remembered != null) {
      notes.add(
          "The keys are those of the table's last run."
              + (remembered.fitted()
                  ? " That layout followed a workload. Without it the files of that layout stay as they are, so give --workload or --query again to keep all of it up."
                  : ""));
      return named(
          remembered.names(snapshot), remembered.strategy(), remembered.fitted(), notes, snapshot);
    } else if (stored != null) {
      throw InlayException.refused(
          "The layout that this table remembers is damaged, or from a later release of Inlay. Name the keys with --columns.");
    }
    if (table.sortColumns().isEmpty()) {
      notes.add("The keys are the columns of --partition-by.");
      return named(partitionColumns(), Strategy.ZORDER, false, notes, snapshot);
    }
    notes.add("The keys are those of the table's sort order.");
    return named(table.sortColumns(), Strategy.SORT, false, notes, snapshot);
  }

  private Resolved named(
      List<String> names,
      Strategy strategy,
      boolean fitted,
      List<String> notes,
      Snapshot snapshot) {
    Keys keys = keys(names, snapshot);
    return new Resolved(
        new Wish(
            keys.columns(),
            Objects.requireNonNullElse(request.strategy(), strategy),
            targetFileBytes(),
            Workload.NONE,
            fitted,
            this::wasKey,
            repartition(snapshot)),
        Stream.concat(notes.stream(), keys.notes().stream()).toList());
  }

  private @Nullable Long chosenFileBytes() {
    return request.targetFileBytes() != null || remembered == null
        ? request.targetFileBytes()
        : remembered.targetFileBytes();
  }

  private long targetFileBytes() {
    return Objects.requireNonNullElse(chosenFileBytes(), table.writeSettings().targetFileBytes());
  }

  /** Returns a note if it fails, which is no reason to fail a run whose files are committed. */
  List<String> remember(Goal goal, Transaction transaction) {
    String text = Remembered.of(goal, chosenFileBytes()).text();
    try {
      if (request.output() == null && !text.equals(table.rememberedLayout())) {
        transaction.rememberLayout(text);
      }
      return List.of();
    } catch (InlayException e) {
      return List.of(
          "The keys may not be remembered, so give them again next time. " + e.getMessage());
    }
  }
}
