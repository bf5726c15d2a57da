package dev.inlay.cli.job;

import dev.inlay.planner.Goal;
import dev.inlay.planner.Keys;
import dev.inlay.planner.Remembered;
import dev.inlay.planner.Wish;
import dev.inlay.stats.workload.Workload;
import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.zorder.Strategy;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the layout that a run is after: in the request, else in what the table remembers, else in
 * its sort order.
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
    return !request.columns().isEmpty() || stored != null || !table.sortColumns().isEmpty();
  }

  /** The columns whose bounds planning needs. */
  Predicate<Column> bounded() {
    return remembered != null
        ? remembered::isKey
        : Keys.named(request.columns().isEmpty() ? table.sortColumns() : request.columns());
  }

  Resolved resolve(Snapshot snapshot) {
    if (!request.columns().isEmpty()) {
      return resolve(request.columns(), Strategy.ZORDER, false, List.of(), snapshot);
    } else if (remembered != null) {
      String source =
          "The keys are those of the table's last run."
              + (remembered.fitted()
                  ? " That layout followed a workload; without it, only new files are laid out, so give the same --workload or --query to keep all of it up."
                  : "");
      return resolve(
          remembered.names(snapshot),
          remembered.strategy(),
          remembered.fitted(),
          List.of(source),
          snapshot);
    } else if (stored != null) {
      throw InlayException.refused(
          "The layout that this table remembers is damaged, or from a later release of Inlay. Name the keys with --columns.");
    }
    return resolve(
        table.sortColumns(),
        Strategy.SORT,
        false,
        List.of("The keys are those of the table's sort order."),
        snapshot);
  }

  private Resolved resolve(
      List<String> names,
      Strategy strategy,
      boolean fitted,
      List<String> source,
      Snapshot snapshot) {
    Keys keys = Keys.resolve(names, snapshot);
    return new Resolved(
        new Wish(
            keys.columns(),
            Objects.requireNonNullElse(request.strategy(), strategy),
            targetFileBytes(),
            Workload.NONE,
            fitted,
            column -> false),
        Stream.concat(source.stream(), keys.notes().stream()).toList());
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
