package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that a user's names stand for.
 *
 * @param notes why a named column is not among the keys
 */
public record Keys(List<Column> columns, List<String> notes) {
  /** Each further key halves the pruning of the others, and planning time grows with their cube. */
  public static final int MAX_KEYS = 16;

  private static final int LISTED_COLUMNS = 20;

  /** Accepts every column that {@link #resolve} could choose for these names. */
  public static Predicate<Column> named(List<String> names) {
    return column -> names.stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  /**
   * Matches names in any letter case, the exact one first. Throws REFUSED if one is unknown or no
   * key is left.
   */
  public static Keys resolve(List<String> names, Snapshot snapshot) {
    Set<Column> keys = new LinkedHashSet<>();
    List<String> notes = new ArrayList<>();
    for (String name : names) {
      if (snapshot.partitionColumns().stream().anyMatch(name::equalsIgnoreCase)) {
        notes.add(
            "Column "
                + name
                + " is a partition column, so filters on it skip files already; it is not used as a key.");
        continue;
      }
      Column column = find(name, snapshot);
      if (column.isOrderable()) {
        keys.add(column);
      } else if (column.repeated()) {
        throw InlayException.refused(
            "Column "
                + name
                + " lies inside a list or a map, so it cannot be a key. "
                + choices(snapshot));
      } else {
        notes.add(
            "Column "
                + name
                + " has the type "
                + column.type().name()
                + ", which Parquet does not order, so no reader skips files by it; it is not used as a key."
                + (column.type().name().equals("int96")
                    ? " To prune on it, write it as TIMESTAMP_MICROS (in Spark: spark.sql.parquet.outputTimestampType)."
                    : ""));
      }
    }
    if (keys.isEmpty()) {
      throw InlayException.refused(String.join(" ", notes) + " " + choices(snapshot));
    } else if (keys.size() > MAX_KEYS) {
      throw InlayException.refused(
          keys.size()
              + " keys are more than the limit of "
              + MAX_KEYS
              + ". Name the two to four columns that queries filter on most.");
    }
    return new Keys(List.copyOf(keys), List.copyOf(notes));
  }

  /**
   * The column of that name, of any type. Throws REFUSED, with the nearest name, if there is none.
   */
  public static Column find(String name, Snapshot snapshot) {
    List<Column> matches = snapshot.columns().stream().filter(named(List.of(name))).toList();
    List<Column> exact = matches.stream().filter(column -> column.name().equals(name)).toList();
    if (matches.size() == 1 || exact.size() == 1) {
      return exact.isEmpty() ? matches.get(0) : exact.get(0);
    } else if (!matches.isEmpty()) {
      throw InlayException.refused(
          "The name "
              + name
              + " fits several columns: "
              + list(matches)
              + ". Give it in its exact letter case, or rename one.");
    }
    List<Column> inside =
        snapshot.columns().stream()
            .filter(
                column -> column.name().regionMatches(true, 0, name + ".", 0, name.length() + 1))
            .toList();
    if (!inside.isEmpty()) {
      List<Column> fields = inside.stream().filter(Column::isOrderable).toList();
      throw InlayException.refused(
          "Column "
              + name
              + " is nested, so it cannot be a key. "
              + (fields.isEmpty()
                  ? choices(snapshot)
                  : "Name one of its fields: " + list(fields) + "."));
    }
    String lowerCase = name.toLowerCase(Locale.ROOT);
    String nearest =
        Stream.concat(
                snapshot.columns().stream().filter(Column::isOrderable).map(Column::name),
                snapshot.partitionColumns().stream())
            .min(
                Comparator.comparingInt(
                    other -> distance(lowerCase, other.toLowerCase(Locale.ROOT))))
            .map(other -> " Did you mean " + other + "?")
            .orElse("");
    throw InlayException.refused(
        "The table has no column " + name + "." + nearest + " " + choices(snapshot));
  }

  private static String choices(Snapshot snapshot) {
    List<Column> orderable = snapshot.columns().stream().filter(Column::isOrderable).toList();
    return orderable.isEmpty()
        ? "The table has no orderable column outside lists and maps, so no layout can help it."
        : "These columns can be keys: " + list(orderable) + ".";
  }

  private static String list(List<Column> columns) {
    return columns.stream()
            .limit(LISTED_COLUMNS)
            .map(Column::name)
            .collect(Collectors.joining(", "))
        + (columns.size() > LISTED_COLUMNS
            ? " and " + (columns.size() - LISTED_COLUMNS) + " more"
            : "");
  }

  /** Edit distance in which adding a letter is cheap, so that a part of a name finds the whole. */
  private static int distance(String typed, String name) {
    int[] row = IntStream.rangeClosed(0, name.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0];
      row[0] += 4;
      for (int j = 1; j <= name.length(); j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == name.charAt(j - 1) ? 0 : 4);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j] + 4, row[j - 1] + 1));
      }
    }
    return row[name.length()];
  }
}
