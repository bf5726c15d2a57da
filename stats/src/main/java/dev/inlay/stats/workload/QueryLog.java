package dev.inlay.stats.workload;

import static java.util.Objects.requireNonNull;

import dev.inlay.stats.workload.source.Entry;
import dev.inlay.stats.workload.source.Sources;
import dev.inlay.stats.workload.sql.Binder;
import dev.inlay.stats.workload.sql.NotUnderstood;
import dev.inlay.stats.workload.sql.Scan;
import dev.inlay.stats.workload.sql.Shape;
import dev.inlay.stats.workload.sql.Syntax;
import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries that are read and parsed, but not yet bound to a table:
 *
 * <pre>{@code
 * QueryLog log = QueryLog.read(queries, paths, threads);
 * Snapshot snapshot = table.scan(log::mentions);
 * Workload workload = log.bind(new Target(table.location(), table.statistics(snapshot).columns()), clock);
 * }</pre>
 */
public final class QueryLog {
  private final List<Statement> statements = new ArrayList<>();
  private final List<Entry> entries;
  private final Tally unread = new Tally();
  private final Set<String> words = new HashSet<>();

  private record Statement(Entry entry, Shape shape, Syntax syntax, Form form) {}

  /** Statements of one form read the same tables and columns. */
  private record Form(String text, List<String> quotedNames) {}

  /** A result, or the reason why there is none. */
  private record Attempt<T>(@Nullable T result, String problem) {
    static <T> Attempt<T> of(Supplier<T> work) {
      try {
        return new Attempt<>(work.get(), "");
      } catch (NotUnderstood e) {
        return new Attempt<>(null, e.reason());
      }
    }
  }

  private QueryLog(List<Entry> entries, int threads) {
    this.entries = entries;
    List<Attempt<Shape>> shapes =
        Parallel.map(
            entries,
            threads,
            entry ->
                entry.problem().isEmpty()
                    ? Attempt.of(() -> new Shape(entry.sql()))
                    : new Attempt<Shape>(null, entry.problem()));
    List<String> texts =
        shapes.stream()
            .flatMap(shape -> Stream.ofNullable(shape.result))
            .map(Shape::text)
            .distinct()
            .toList();
    Map<String, Attempt<Syntax>> parsed = new ConcurrentHashMap<>();
    Parallel.run(
        texts.size(),
        threads,
        (worker, at) -> parsed.put(texts.get(at), Attempt.of(() -> Syntax.of(texts.get(at)))));
    Set<Form> forms = new HashSet<>();
    for (int at = 0; at < entries.size(); at++) {
      Shape shape = shapes.get(at).result;
      Attempt<Syntax> syntax =
          shape == null
              ? new Attempt<>(null, shapes.get(at).problem)
              : requireNonNull(parsed.get(shape.text()));
      if (shape == null || syntax.result == null) {
        unread.add(syntax.problem, true, entries.get(at));
        continue;
      }
      Form form = new Form(shape.text(), shape.quotedNames());
      statements.add(new Statement(entries.get(at), shape, syntax.result, form));
      if (forms.add(form)) {
        words.addAll(syntax.result.words());
        words.addAll(form.quotedNames);
      }
    }
  }

  /**
   * Reads SQL texts, and files or folders of any supported kind. What is not understood is counted.
   *
   * @throws InlayException REFUSED if a path cannot be read
   */
  public static QueryLog read(List<String> queries, List<Path> paths, int threads) {
    List<Entry> entries = new ArrayList<>();
    for (int at = 0; at < queries.size(); at++) {
      entries.addAll(
          Sources.ofText(queries.get(at), queries.size() == 1 ? "--query" : "--query " + (at + 1)));
    }
    paths.forEach(path -> entries.addAll(Sources.read(path)));
    return new QueryLog(entries, threads);
  }

  /** Reads one bare filter, such as {@code day >= '2024-01-01'}, for {@link #bindFilter}. */
  public static QueryLog ofFilter(String filter) {
    return new QueryLog(List.of(Entry.of(filter, "--where")), 1);
  }

  /** Whether the statements may name a column; if not, its bounds need not be loaded. */
  public boolean mentions(Column column) {
    return words.containsAll(Target.lowerPath(column));
  }

  /**
   * The one filter that was read, understood in full.
   *
   * @throws InlayException REFUSED otherwise, since a typing error would widen it to every file
   */
  public Filter bindFilter(Target target, Clock clock) {
    Workload workload = bind(target, clock);
    if (workload.problems().isEmpty() && workload.queries().size() == 1) {
      Filter filter = workload.queries().get(0).filter();
      if (filter.comparisons().stream()
          .noneMatch(comparison -> comparison.possible().hasUnknownLiteral())) {
        return filter;
      }
    }
    String reason =
        workload.problems().isEmpty()
            ? "it is not one filter with known values"
            : workload.problems().get(0).reason();
    throw InlayException.refused(
        "Cannot use --where: "
            + reason
            + ". Compare columns with literals, as in \"day >= '2024-01-01'\".");
  }

  /** The clock gives the current time to queries that have none of their own. */
  public Workload bind(Target target, Clock clock) {
    Instant now = clock.instant();
    Map<List<String>, Column> columns = target.byPath();
    TableChoice choice = choose(target, columns, now);
    Tally problems = unread.copy();
    Map<List<Object>, Query> queries = new LinkedHashMap<>();
    Map<Form, List<Column>> named = new HashMap<>();
    for (Statement statement : statements) {
      Entry entry = statement.entry;
      Attempt<List<Scan>> scans = scans(statement, columns, choice::accepts, now);
      if (scans.result == null || scans.result.isEmpty()) {
        problems.add(
            scans.result == null ? scans.problem : "it does not read this table", true, entry);
        continue;
      }
      for (Scan scan : scans.result) {
        Filter filter = scan.filter();
        List<Column> read =
            scan.readsEveryColumn()
                ? target.columns()
                : named.computeIfAbsent(statement.form, form -> namedColumns(statement, target));
        filter.opaqueParts().forEach(part -> problems.add(part.reason(), false, entry));
        List<Object> key = List.of(filter, scan.readsEveryColumn() ? List.of() : read);
        queries.merge(
            key, Query.of(entry.sql(), filter, read, entry.weight(), entry.time()), Query::plus);
      }
    }
    return new Workload(
        List.copyOf(queries.values()),
        entries.stream().mapToLong(Entry::weight).sum(),
        problems.ranked(),
        choice.notes());
  }

  private TableChoice choose(Target target, Map<List<String>, Column> columns, Instant now) {
    Map<List<String>, List<Statement>> readers = new LinkedHashMap<>();
    Set<Form> seen = new HashSet<>();
    for (Statement statement : statements) {
      if (seen.add(statement.form)) {
        scans(
            statement,
            columns,
            name -> !readers.computeIfAbsent(name, key -> new ArrayList<>()).add(statement),
            now);
      }
    }
    return TableChoice.of(
        target,
        readers.keySet(),
        name ->
            readers.getOrDefault(name, List.of()).stream()
                .flatMap(
                    statement ->
                        Stream.ofNullable(scans(statement, columns, name::equals, now).result))
                .flatMap(List::stream)
                .flatMap(scan -> scan.filter().comparisons().stream())
                .map(Filter.Comparison::column)
                .distinct()
                .count());
  }

  private static Attempt<List<Scan>> scans(
      Statement statement,
      Map<List<String>, Column> columns,
      Predicate<List<String>> isOurs,
      Instant now) {
    return Attempt.of(
        new Binder(
                statement.shape,
                statement.syntax,
                columns,
                isOurs,
                statement.entry.time().orElse(now))
            ::scans);
  }

  /** A struct that is named without any of its fields is read whole. */
  private static List<Column> namedColumns(Statement statement, Target target) {
    Predicate<String> named =
        word ->
            statement.syntax.words().contains(word) || statement.form.quotedNames.contains(word);
    Predicate<Column> inFull = column -> Target.lowerPath(column).stream().allMatch(named);
    Set<String> narrowed =
        target.columns().stream()
            .filter(inFull)
            .map(column -> column.path().get(0))
            .collect(Collectors.toSet());
    return target.columns().stream()
        .filter(
            column ->
                narrowed.contains(column.path().get(0))
                    ? inFull.test(column)
                    : named.test(Target.lowerPath(column).get(0)))
        .toList();
  }

  /** Counts problems by their reason. */
  private static final class Tally {
    private final Map<String, Workload.Problem> problems = new LinkedHashMap<>();

    void add(String reason, boolean wholeStatement, Entry entry) {
      problems.merge(
          reason,
          new Workload.Problem(reason, wholeStatement, entry.weight(), entry.place()),
          (first, next) ->
              new Workload.Problem(
                  reason, wholeStatement, first.count() + next.count(), first.firstSeen()));
    }

    Tally copy() {
      Tally copy = new Tally();
      copy.problems.putAll(problems);
      return copy;
    }

    List<Workload.Problem> ranked() {
      return problems.values().stream()
          .sorted(Comparator.comparingLong(Workload.Problem::count).reversed())
          .toList();
    }
  }
}
