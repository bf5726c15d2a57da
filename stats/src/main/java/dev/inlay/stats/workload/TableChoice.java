package dev.inlay.stats.workload;

import dev.inlay.stats.workload.sql.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which of the tables that the queries read is ours.
 *
 * @param names in lower case and in parts
 * @param notes how they were chosen, unless that is plain
 */
record TableChoice(Set<List<String>> names, List<String> notes) {
  private static final List<String> ANY = List.of(Shape.ANY_TABLE);

  /**
   * The name that the user gave; else the folder's name; else the only table; else the one whose
   * filters use most of our columns.
   *
   * @param fit how many of our columns the filters on a table use
   */
  static TableChoice of(Target target, Set<List<String>> read, ToLongFunction<List<String>> fit) {
    List<List<String>> all = read.stream().filter(name -> !name.equals(ANY)).toList();
    if (!target.name().isEmpty()) {
      String given = "." + target.name().toLowerCase(Locale.ROOT);
      return new TableChoice(
          Set.copyOf(all.stream().filter(name -> ("." + dotted(name)).endsWith(given)).toList()),
          List.of());
    }
    List<String> folder = segments(target.location().toLowerCase(Locale.ROOT));
    List<List<String>> named =
        all.stream().filter(name -> part(name, 1).equals(fromEnd(folder, 1))).toList();
    Predicate<List<String>> inOurSchema = name -> part(name, 2).equals(fromEnd(folder, 2));
    // A path outranks only other paths, since a catalog may have the table in any schema.
    Set<Boolean> outranked =
        named.stream().filter(inOurSchema).map(TableChoice::isPath).collect(Collectors.toSet());
    named =
        named.stream()
            .filter(
                inOurSchema.or(
                    name -> part(name, 2).isEmpty() || !outranked.contains(isPath(name))))
            .toList();
    if (!named.isEmpty()) {
      return named.stream().filter(name -> name.size() > 1).count() > 1
          ? chosen(named, "by name")
          : new TableChoice(Set.copyOf(named), List.of());
    }
    Map<String, List<List<String>>> tables =
        all.stream()
            .collect(
                Collectors.groupingBy(name -> part(name, 1), TreeMap::new, Collectors.toList()));
    if (tables.size() <= 1) {
      return all.isEmpty()
          ? new TableChoice(Set.of(), List.of())
          : chosen(all, "as the only table read");
    }
    TreeMap<Long, List<String>> byFit = new TreeMap<>();
    tables.forEach(
        (table, names) ->
            byFit
                .computeIfAbsent(
                    names.stream().mapToLong(fit).max().orElse(0), key -> new ArrayList<>())
                .add(table));
    List<String> best = byFit.lastEntry().getValue();
    return best.size() == 1
        ? chosen(
            tables.getOrDefault(best.get(0), List.of()),
            "because its filters use most of this table's columns")
        : new TableChoice(
            Set.of(),
            List.of(
                "No table in the queries has this one's name, and "
                    + String.join(" and ", best.subList(0, 2))
                    + " fit its columns equally. Name it with --query-table."));
  }

  boolean accepts(List<String> name) {
    return name.equals(ANY) || names.contains(name);
  }

  private static TableChoice chosen(List<List<String>> names, String how) {
    String listed =
        names.stream().map(TableChoice::dotted).sorted().limit(5).collect(Collectors.joining(", "));
    return new TableChoice(
        Set.copyOf(names),
        List.of(
            "In the queries, "
                + listed
                + " was taken for this table "
                + how
                + "; --query-table names another."));
  }

  private static String dotted(List<String> name) {
    // A path may hold a password before its host.
    return String.join(".", name).replaceAll("//[^/]*@", "//");
  }

  /** The table's own name for 1, and its schema's for 2. A path counts as its folders. */
  private static String part(List<String> name, int place) {
    return fromEnd(isPath(name) ? segments(name.get(name.size() - 1)) : name, place);
  }

  private static boolean isPath(List<String> name) {
    return name.get(name.size() - 1).contains("/");
  }

  private static List<String> segments(String path) {
    return Stream.of(path.split("/", -1))
        .filter(part -> !part.isEmpty() && !part.contains("*") && !part.contains("="))
        .map(part -> part.replaceFirst("\\.(db|parquet)$", ""))
        .toList();
  }

  private static String fromEnd(List<String> parts, int place) {
    return parts.size() < place ? "" : parts.get(parts.size() - place);
  }
}
