package dev.inlay.cli.options;

import dev.inlay.table.InlayException;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The options of all commands, in the order of the help. */
public enum Option {
  TABLE("PATH", "A Parquet folder, an Iceberg or a Delta table; with --catalog, namespace.name"),
  CATALOG("NAME", "An Iceberg catalog, set up in .pyiceberg.yaml or by --conf"),
  CONF("KEY=VALUE", "A catalog, S3 or Hadoop setting; may repeat"),
  OFFLINE("", "Promise that nothing else uses the table meanwhile"),
  BRANCH("NAME", "A branch of an Iceberg table; default: main"),
  COLUMNS("a,b", "The columns that queries filter on; a.b is a struct field"),
  QUERY("SQL", "A query on the table, or a bare filter; may be repeated"),
  WORKLOAD("PATH", "A file or folder of SQL, query history or Spark logs; may be repeated"),
  QUERY_TABLE("NAME", "What the queries call the table; default: its folder's name"),
  DRY_RUN("", "Show the plan, its gain and its cost; write nothing"),
  STRATEGY("zorder|sort", "zorder (default) serves every key, sort mainly the first"),
  TARGET_FILE_SIZE("SIZE", "Default: the table's own setting, else 128MB"),
  PARTITION_BY("auto|SPEC", "Partition anew, such as day(ts),region; a folder needs --output"),
  FULL("", "Rewrite even what is well laid out"),
  MAX_REWRITE("SIZE", "Replace at most this much, the best gains first"),
  MAX_TIME("TIME", "Stop cleanly within this time, and keep what is finished"),
  WHERE("FILTER", "Rewrite only files that may match this SQL condition"),
  MIN_AGE("TIME", "Leave files alone that arrived less long ago"),
  VERIFY("", "Before committing, compare every value, not a sample"),
  OUTPUT("PATH", "Write a new table there and leave this one alone"),
  OUTPUT_FORMAT("FORMAT", "Of the new table: parquet (default) or iceberg"),
  RETAIN("TIME", "How long a folder's replaced files are kept; default: 3d"),
  MEMORY("SIZE", "Limit for the whole process; default: a heap of 60% of the machine or container"),
  THREADS("N", "Default: one for each core"),
  TEMP_DIR("PATH", "For rows that do not fit in memory; default: $TMPDIR or /tmp"),
  OPTIONS_FILE("FILE", "Read options, and a list of tables, from this YAML file"),
  REPORT("FILE.html", "Also write the result as a page with charts"),
  METRICS_FILE("FILE.prom", "Also write the result as Prometheus metrics"),
  JSON("", "Print the result, or the error, as one JSON object"),
  QUIET("", "Show no progress"),
  HELP("", "Show this help"),
  VERSION("", "Show the version");

  private final String label;
  private final String description;

  Option(String label, String description) {
    this.label = label;
    this.description = description;
  }

  /** As it is typed, such as {@code --dry-run}. */
  public String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What stands for the value in the help; empty if the option takes none. */
  public String label() {
    return label;
  }

  /** Null if there is no such option. */
  public static @Nullable Option of(String flag) {
    return Arrays.stream(values())
        .filter(known -> known.flag().equals(flag))
        .findAny()
        .orElse(null);
  }

  public boolean repeats() {
    return this == CONF || this == QUERY || this == WORKLOAD || this == COLUMNS;
  }

  boolean takesPath() {
    return label.equals("PATH") || label.startsWith("FILE");
  }

  boolean namesTable() {
    return this == TABLE || this == BRANCH || this == CATALOG || this == CONF || this == OFFLINE;
  }

  public String description() {
    return description;
  }

  public InlayException refuse(String value, String remedy) {
    return InlayException.refused(flag() + " cannot be '" + value + "'. " + remedy);
  }
}
