package dev.inlay.table.delta;

import dev.inlay.table.Column;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Which columns a table keeps statistics for in its log. */
final class StatisticsColumns {
  private static final String NAMED = "delta.dataSkippingStatsColumns";
  private static final String COUNT = "delta.dataSkippingNumIndexedCols";
  private static final int DEFAULT_COUNT = 32;
  private static final Pattern TOKEN = Pattern.compile("`((?:[^`]|``)*+)`|([^`.,\\s]+)|,");

  private final boolean chosenByUser;
  private final Set<List<String>> read = new HashSet<>();
  private final Set<List<String>> written = new HashSet<>();

  StatisticsColumns(Version version) {
    String names = version.property(NAMED);
    chosenByUser = names != null || version.property(COUNT) != null;
    List<Columns.Leaf> stored = new ArrayList<>(version.columns().leaves());
    stored.removeAll(version.columns().partitions());
    if (names != null) {
      List<List<String>> paths = parse(names);
      for (Columns.Leaf leaf : stored) {
        List<String> path = leaf.column().path();
        if (paths.stream().anyMatch(named -> startsWith(path, named))) {
          read.add(path);
        }
      }
    } else {
      int count = version.property(COUNT, Integer::valueOf, DEFAULT_COUNT);
      addFirst(version.columns(), count < 0 ? Integer.MAX_VALUE : count);
    }
    written.addAll(read);
  }

  /**
   * Spark counts a struct's leaves, and delta-rs may count top-level fields. The first decides what
   * prunes, but both must find what they expect.
   */
  private void addFirst(Columns columns, int count) {
    List<List<String>> counted = new ArrayList<>();
    List<Columns.Field> fields =
        columns.fields().stream().filter(field -> columns.partition(field.name()) == null).toList();
    for (int at = 0; at < fields.size() && at < count; at++) {
      addPaths(fields.get(at), List.of(), counted);
    }
    written.addAll(counted);
    read.addAll(counted.subList(0, Math.min(count, counted.size())));
  }

  private static void addPaths(Columns.Field field, List<String> parent, List<List<String>> paths) {
    List<String> path = Columns.append(parent, field.name());
    if (field.type() instanceof StructType) {
      field.children().forEach(child -> addPaths(child, path, paths));
    } else {
      paths.add(path);
    }
  }

  private static List<List<String>> parse(String names) {
    List<List<String>> paths = new ArrayList<>();
    List<String> path = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(names + ","); token.find(); ) {
      if (!token.group().equals(",")) {
        path.add(token.group(2) != null ? token.group(2) : token.group(1).replace("``", "`"));
      } else if (!path.isEmpty()) {
        paths.add(path);
        path = new ArrayList<>();
      }
    }
    return paths;
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return start.size() <= path.size()
        && IntStream.range(0, start.size())
            .allMatch(at -> path.get(at).equalsIgnoreCase(start.get(at)));
  }

  /** Whether engines skip files by this column's bounds. */
  boolean prunes(Column column) {
    return read.contains(column.path()) && !column.type().name().equals("binary");
  }

  /** A key beyond the default count gets statistics, which serve once the table names it. */
  boolean isWritten(Column column, boolean key) {
    return !column.repeated() && (written.contains(column.path()) || (key && !chosenByUser));
  }

  Optional<String> note(Column key) {
    if (prunes(key)) {
      return Optional.empty();
    }
    return Optional.of(
        read.contains(key.path())
            ? "Delta's log keeps no bounds of binary columns, so engines skip only row groups by "
                + key.name()
                + ", and no files."
            : "Column "
                + key.name()
                + " lies outside the table's statistics columns, so engines skip only row groups by it, and no files. Add it to the table property "
                + NAMED
                + (chosenByUser ? ", then run again with --full." : "."));
  }
}
