package dev.inlay.planner;

import static java.util.Objects.requireNonNull;

import dev.inlay.planner.Selection.Candidate;
import dev.inlay.table.Column;
import dev.inlay.table.Parallel;
import dev.inlay.table.partition.PartitionField;
import dev.inlay.zorder.Strategy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Chooses the keys for a workload. It starts from all the columns that queries filter on and drops,
 * the least used first, each that the layout does as well without. The cuts follow the queries, so
 * a spare key costs time rather than pruning; that is why one pass suffices.
 */
final class KeyChooser {
  private static final int MAX_KEYS = 8;

  /** Layouts whose reads differ by less are equal, and the simpler wins. */
  private static final double EQUAL = 1.015;

  /** Another layout must read this much less than the table's last one, or than no rewrite. */
  private static final double CLEARLY = 1.1;

  private static final int PARTITIONED_KEYS = 3;

  private final Wish wish;
  private final Trials trials;
  private final Queries queries;
  private final Strategy strategy;
  private final List<Column> eligible;
  private final Map<List<Object>, Candidate> tried = new ConcurrentHashMap<>();

  private final Map<String, PartitionField> fields = new HashMap<>();

  KeyChooser(Wish wish, Trials trials) {
    this.wish = wish;
    this.trials = trials;
    queries = trials.queries();
    strategy = Objects.requireNonNullElse(wish.strategy(), Strategy.ZORDER);
    eligible = queries.columns().stream().limit(MAX_KEYS).toList();
  }

  Selection choose() {
    Candidate winner = fewestKeys();
    double leastRead = winner.shareRead();
    List<Column> found = winner.keys();
    List<Supplier<Candidate>> rivals = new ArrayList<>();
    found.forEach(
        key ->
            rivals.add(
                () ->
                    trial(
                        ledBy(key, found),
                        Objects.requireNonNullElse(wish.strategy(), Strategy.SORT))));
    for (Column column : eligible.subList(0, Math.min(PARTITIONED_KEYS, eligible.size()))) {
      trials
          .partitionings(index(column))
          .forEach(
              partitioning -> {
                fields.put(partitioning.field().toString(), partitioning.field());
                rivals.add(() -> trials.of(found, partitioning));
              });
    }
    List<Candidate> others = Parallel.map(rivals, trials.threads(), Supplier::get);
    for (Candidate other : others) {
      // A sort has no size tolerance to play with, so it wins only where it is the better order.
      if (other.partitioning().isEmpty()
          && other.shareRead() * (wish.strategy() == null ? CLEARLY : 1) < leastRead) {
        winner = other;
        leastRead = other.shareRead();
      }
    }
    Repartition repartition = wish.repartition();
    double bar = CLEARLY * leastRead;
    Optional<Candidate> partitioned =
        others.stream()
            .filter(
                other ->
                    repartition != null
                        && other.shareRead() <= bar
                        && Stream.ofNullable(fields.get(other.partitioning()))
                            .anyMatch(repartition::allows))
            .min(Comparator.comparingDouble(Candidate::shareRead));
    if (partitioned.isPresent()) {
      return selection(partitioned.get(), others, false);
    }
    List<Column> previous = eligible.stream().filter(wish.previous()).toList();
    boolean kept =
        !previous.isEmpty()
            && !Set.copyOf(previous).equals(Set.copyOf(winner.keys()))
            && trial(previous, strategy).shareRead() <= CLEARLY * leastRead;
    return selection(kept ? trial(previous, strategy) : winner, others, kept);
  }

  private Candidate fewestKeys() {
    Candidate current = trial(eligible, strategy);
    double leastRead = current.shareRead();
    for (int at = eligible.size() - 1; at >= 0 && current.keys().size() > 1; at--) {
      List<Column> fewer = new ArrayList<>(current.keys());
      fewer.remove(eligible.get(at));
      Candidate next = trial(List.copyOf(fewer), strategy);
      if (next.shareRead() <= EQUAL * leastRead) {
        current = next;
        leastRead = Math.min(leastRead, next.shareRead());
      }
    }
    return current;
  }

  private static List<Column> ledBy(Column first, List<Column> keys) {
    return Stream.concat(Stream.of(first), keys.stream()).distinct().toList();
  }

  private Candidate trial(List<Column> keys, Strategy how) {
    List<Object> name = List.of(keys, how);
    Candidate known = tried.get(name);
    Candidate candidate = known == null ? trials.of(keys, how) : known;
    tried.put(name, candidate);
    return candidate;
  }

  private Selection selection(Candidate winner, List<Candidate> others, boolean kept) {
    Goal goal = new Goal(winner.keys(), winner.strategy(), wish.targetFileBytes(), true);
    List<String> reasons = new ArrayList<>();
    Candidate asIs = trials.asIs();
    if (!trials.speaksOfFiles()) {
      reasons.add(
          "The rows that queries read fit in one file for each partition, so the keys were chosen for its row groups and pages.");
    } else {
      reasons.add(
          "With "
              + winner.description()
              + ", "
              + (trials.holdsOut() ? "queries held out of the fit" : "the queries")
              + " read "
              + percent(winner.shareRead())
              + " of the rows; now they read "
              + percent(asIs.shareRead())
              + "."
              + (kept
                  ? " These are the table's last keys, and no others do clearly better."
                  : " No other order does clearly better, and each of its keys pays.")
              + (trials.understates()
                  ? " The trials had fewer files than the table will, which will skip more."
                  : ""));
    }
    eligible.stream()
        .filter(column -> !winner.keys().contains(column))
        .forEach(column -> reasons.add(whyNot(column, winner.keys())));
    List<PartitionField> applied =
        winner.partitioning().isEmpty()
            ? wish.partitioning()
            : List.of(requireNonNull(fields.get(winner.partitioning())));
    if (applied.isEmpty() && wish.choosesPartitioning()) {
      reasons.add(Partitioning.NONE_CHOSEN);
    }
    others.stream()
        .filter(other -> applied.isEmpty() && !other.partitioning().isEmpty())
        .min(Comparator.comparingDouble(Candidate::shareRead))
        .ifPresent(
            best ->
                reasons.add(
                    best.shareRead() * CLEARLY < winner.shareRead()
                        ? "Partitioning by "
                            + best.partitioning()
                            + " is recommended: queries would read "
                            + percent(best.shareRead())
                            + ". --partition-by applies it."
                        : "Partitioning would gain little or nothing: the best, by "
                            + best.partitioning()
                            + ", reads "
                            + percent(best.shareRead())
                            + "."));
    List<Candidate> ranked =
        Stream.of(tried.values(), others, List.of(asIs))
            .flatMap(Collection::stream)
            .distinct()
            .map(candidate -> candidate.equals(winner) ? candidate.asChosen() : candidate)
            .sorted(
                Comparator.comparingDouble(Candidate::shareRead)
                    .thenComparingLong(Candidate::bytes)
                    .thenComparing(candidate -> !candidate.chosen())
                    .thenComparing(Candidate::description))
            .toList();
    return new Selection(
        Selection.given(goal, applied, reasons).goal(),
        applied,
        trials.speaksOfFiles() ? ranked : List.of(),
        reasons);
  }

  private String whyNot(Column column, List<Column> keys) {
    return column.name()
        + " is not a key: "
        + queries
            .correlations()
            .implying(index(column), keys.stream().map(this::index).toList())
            .map(
                key ->
                    String.format(
                        Locale.ROOT,
                        "%s implies it (rank correlation %.2f).",
                        queries.columns().get(key).name(),
                        queries.correlations().between(index(column), key)))
            .orElse(
                percent(queries.share(index(column)))
                    + " of the queries filter on it, but cuts on it spare no more than they cost the others.");
  }

  private int index(Column column) {
    return queries.columns().indexOf(column);
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
