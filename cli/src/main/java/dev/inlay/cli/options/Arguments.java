package dev.inlay.cli.options;

import dev.inlay.cli.job.Deadline;
import dev.inlay.cli.job.Machine;
import dev.inlay.cli.job.PartitionRequest;
import dev.inlay.planner.Scope;
import dev.inlay.table.Access;
import dev.inlay.table.InlayException;
import dev.inlay.table.Output;
import dev.inlay.table.Secrets;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import dev.inlay.zorder.Strategy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A parsed command line. A method throws REFUSED, with the remedy, if the value that it reads is
 * wrong.
 */
public final class Arguments {
  /** The least that leaves a useful heap beside the JVM and the native codecs. */
  private static final long LEAST_MEMORY = 320_000_000;

  /** A bare number below this was meant as megabytes, and would cut the table into shreds. */
  private static final long LEAST_BARE_FILE_SIZE = 1025;

  private static final Duration DEFAULT_RETAIN = Duration.ofDays(3);

  private final Command command;
  private final Map<Option, List<String>> values;
  private final List<String> operands;

  Arguments(Command command, Map<Option, List<String>> values, List<String> operands) {
    this.command = command;
    this.values = values;
    this.operands = operands;
  }

  public static Arguments parse(List<String> words) {
    return Parser.parse(words);
  }

  /** A command line to suggest. */
  public static Arguments of(Command command, String table) {
    return new Arguments(command, Map.of(), List.of()).with(Option.TABLE, table);
  }

  public Command command() {
    return command;
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public String table() {
    String table = text(Option.TABLE);
    if (table == null) {
      throw InlayException.refused(
          "Name a Parquet folder, an Iceberg or a Delta table with --table PATH. See --help.");
    }
    return table;
  }

  /** Turns an opened table to the branch that --branch names, if any. */
  public void selectBranch(Table table) {
    String branch = text(Option.BRANCH);
    if (branch != null) {
      table.useBranch(branch);
    }
  }

  public Access access() {
    Map<String, String> settings = new HashMap<>();
    for (String pair : values.getOrDefault(Option.CONF, List.of())) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        // The value is not repeated: it may be a credential that lost its name.
        throw InlayException.refused("--conf takes KEY=VALUE, such as --conf s3.region=eu-west-1.");
      }
      settings.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    Secrets.remember(settings);
    return new Access(text(Option.CATALOG), settings, has(Option.OFFLINE));
  }

  /** Another command on the same table, with only the options that name and reach it. */
  public Arguments onSameTable(Command other) {
    Arguments same = as(other);
    same.values.keySet().removeIf(option -> !option.namesTable());
    return same;
  }

  /** Empty if there is no --columns. */
  public List<String> columns() {
    List<String> lists = values.getOrDefault(Option.COLUMNS, List.of());
    List<String> names =
        lists.stream().flatMap(list -> ColumnList.parse(list).stream()).distinct().toList();
    if (names.isEmpty() && !lists.isEmpty()) {
      throw Option.COLUMNS.refuse(lists.get(0), "Name at least one column.");
    }
    return names;
  }

  /** The texts of --query. */
  public List<String> queries() {
    return text(Option.QUERY) == null ? List.of() : values.getOrDefault(Option.QUERY, List.of());
  }

  public List<Path> workloads() {
    return values.getOrDefault(Option.WORKLOAD, List.of()).stream().map(Tables::localPath).toList();
  }

  /** Empty if there is no --query-table. */
  public String queryTable() {
    return Objects.requireNonNullElse(text(Option.QUERY_TABLE), "");
  }

  /** Null if there is no --strategy. */
  public @Nullable Strategy strategy() {
    String text = text(Option.STRATEGY);
    if (text == null) {
      return null;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "zorder", "z-order" -> Strategy.ZORDER;
      case "sort" -> Strategy.SORT;
      default -> throw Option.STRATEGY.refuse(text, "Use zorder or sort.");
    };
  }

  /** Null for the table's own setting. */
  public @Nullable Long targetFileBytes() {
    String text = text(Option.TARGET_FILE_SIZE);
    if (text == null) {
      return null;
    }
    long bytes = Quantities.bytes(Option.TARGET_FILE_SIZE, text);
    if (bytes < LEAST_BARE_FILE_SIZE && text.chars().allMatch(Character::isDigit)) {
      throw Option.TARGET_FILE_SIZE.refuse(
          text, "A bare number counts bytes. Did you mean " + text + "MB?");
    }
    return bytes;
  }

  /** Only the launcher can apply --memory, so this makes sure that it did. */
  public void checkMemory(long heapBytes) {
    String text = text(Option.MEMORY);
    if (text != null) {
      long bytes = Quantities.bytes(Option.MEMORY, text);
      if (bytes < LEAST_MEMORY) {
        throw Option.MEMORY.refuse(text, "Inlay needs at least 320MB.");
      } else if (heapBytes > bytes) {
        throw InlayException.refused(
            "Java was started with a larger heap than --memory "
                + text
                + " allows. Start Inlay with bin/optimize, and without -Xmx in INLAY_JAVA_OPTS. On Spark, use --driver-memory and --executor-memory instead.");
      }
    }
  }

  public int threads() {
    String text = text(Option.THREADS);
    if (text == null) {
      return Runtime.getRuntime().availableProcessors();
    } else if (!text.matches("0*[1-9][0-9]{0,3}")) {
      throw Option.THREADS.refuse(text, "Give a whole number from 1 to 9999.");
    }
    return Integer.parseInt(text);
  }

  public @Nullable PartitionRequest partitionBy() {
    String text = text(Option.PARTITION_BY);
    return text == null ? null : PartitionRequest.parse(text);
  }

  public @Nullable String where() {
    return text(Option.WHERE);
  }

  public Duration minAge() {
    String text = text(Option.MIN_AGE);
    return text == null ? Duration.ZERO : Quantities.duration(Option.MIN_AGE, text);
  }

  public long maxRewriteBytes() {
    String text = text(Option.MAX_REWRITE);
    return text == null ? Scope.NO_BUDGET : Quantities.bytes(Option.MAX_REWRITE, text);
  }

  /** Starts the clock of --max-time. */
  public Deadline deadline() {
    String text = text(Option.MAX_TIME);
    if (text == null) {
      return Deadline.NONE;
    }
    Duration window = Quantities.duration(Option.MAX_TIME, text);
    if (window.isZero()) {
      throw Option.MAX_TIME.refuse(text, "Give at least 1s, or leave it out for no limit.");
    }
    return Deadline.after(window);
  }

  public Duration retain() {
    String text = text(Option.RETAIN);
    return text == null ? DEFAULT_RETAIN : Quantities.duration(Option.RETAIN, text);
  }

  public @Nullable Output output() {
    String location = text(Option.OUTPUT);
    String format = Objects.requireNonNullElse(text(Option.OUTPUT_FORMAT), "parquet");
    if (!format.matches("(?i)parquet|iceberg")) {
      throw Option.OUTPUT_FORMAT.refuse(format, "Use parquet or iceberg.");
    } else if (location == null) {
      if (has(Option.OUTPUT_FORMAT)) {
        throw InlayException.refused(
            "--output-format needs --output PATH, the place of the new table.");
      }
      return null;
    }
    return new Output(
        Tables.isOnS3(location) ? location : Tables.localPath(location).toString(),
        format.equalsIgnoreCase("iceberg"),
        access().settings());
  }

  public Path tempDirectory() {
    Path given = path(Option.TEMP_DIR);
    if (given != null && !(Files.isDirectory(given) && Files.isWritable(given))) {
      throw Option.TEMP_DIR.refuse(
          given.toString(), "Name a folder that exists and that you may write to.");
    }
    return Objects.requireNonNullElseGet(given, Machine::defaultTempDirectory);
  }

  /** The table as reports name it, without credentials; empty if there is none. */
  public String tableName() {
    return Secrets.hide(
        String.join("", values.getOrDefault(Option.TABLE, List.of()))
            + (has(Option.BRANCH) ? "@" : "")
            + String.join("", values.getOrDefault(Option.BRANCH, List.of())));
  }

  Map<Option, List<String>> values() {
    return values;
  }

  public Path demoFolder() {
    return Tables.localPath(operands.isEmpty() ? "inlay-demo" : operands.get(0));
  }

  public Arguments with(Option option, String... value) {
    Arguments copy = without(option);
    copy.values.put(option, List.of(value));
    return copy;
  }

  public Arguments plus(Option option, List<String> more) {
    List<String> all = new ArrayList<>(values.getOrDefault(option, List.of()));
    all.addAll(more);
    return with(option, all.toArray(String[]::new));
  }

  public Arguments withColumns(List<String> names) {
    return with(Option.COLUMNS, ColumnList.format(names));
  }

  public Arguments without(Option option) {
    Map<Option, List<String>> rest = new EnumMap<>(Option.class);
    rest.putAll(values);
    rest.remove(option);
    return new Arguments(command, rest, operands);
  }

  /** The same options, as far as another command takes them. */
  public Arguments as(Command other) {
    Map<Option, List<String>> kept = new EnumMap<>(Option.class);
    kept.putAll(values);
    kept.keySet().removeIf(option -> !other.takes(option));
    return new Arguments(other, kept, List.of());
  }

  /**
   * The program, and then words that {@link #parse} turns back into these arguments, credentials
   * apart.
   */
  public List<String> words(String program) {
    List<String> words = new ArrayList<>(List.of(program));
    if (command != Command.OPTIMIZE) {
      words.add(command.word());
    }
    words.addAll(operands);
    values.forEach(
        (option, given) -> {
          if (given.isEmpty()) {
            words.add(option.flag());
          }
          given.forEach(
              value ->
                  words.addAll(
                      List.of(
                          option.flag(),
                          option == Option.CONF ? Secrets.hideSetting(value) : value)));
        });
    return words;
  }

  /**
   * An empty value is most often a script's unset variable, and as a path would mean the current
   * folder.
   */
  private @Nullable String text(Option option) {
    List<String> given = values.get(option);
    if (given != null && given.get(0).isBlank()) {
      throw InlayException.refused(
          option.flag()
              + " is empty. Give it a value: "
              + option.flag()
              + " "
              + option.label()
              + ".");
    }
    return given == null ? null : given.get(0);
  }

  public @Nullable Path path(Option option) {
    String text = text(option);
    return text == null ? null : Tables.localPath(text);
  }
}
