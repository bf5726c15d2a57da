package dev.inlay.api;

import dev.inlay.cli.OptimizeCommand;
import dev.inlay.cli.job.Progress;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job of {@code bin/optimize}, in the caller's process. It prints nothing and handles no
 * signals. Instances are immutable, and values are checked when the job runs.
 *
 * <pre>{@code
 * Optimize orders = Optimize.table("/data/orders").columns("day", "customer_id");
 * if (orders.dryRun().gain() > 0.1) {
 *   orders.run();
 * }
 * }</pre>
 */
public final class Optimize {
  private static final Set<Option> COMMAND_LINE_ONLY =
      Set.of(
          Option.MEMORY,
          Option.OPTIONS_FILE,
          Option.REPORT,
          Option.METRICS_FILE,
          Option.JSON,
          Option.HELP,
          Option.VERSION);

  private static final Progress SILENT =
      new Progress() {
        @Override
        public void start(String step, long totalWork) {}

        @Override
        public void advance(long work) {}
      };

  private final Arguments arguments;

  private Optimize(Arguments arguments) {
    this.arguments = arguments;
  }

  /** A path or a URI; with {@link #catalog}, a name such as {@code sales.orders}. */
  public static Optimize table(String table) {
    return new Optimize(Arguments.of(Command.OPTIMIZE, table));
  }

  /** An Iceberg catalog. The settings outrank those of {@code .pyiceberg.yaml}. */
  public Optimize catalog(String name, Map<String, String> settings) {
    Stream<String> pairs =
        settings.entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue());
    return option("--catalog", name).option("--conf", pairs.toArray(String[]::new));
  }

  /** The keys. Without them: from the queries, else those of the table's last run. */
  public Optimize columns(String... names) {
    return new Optimize(arguments.withColumns(List.of(names)));
  }

  /** Queries, or bare filters, to lay the table out for. */
  public Optimize queries(String... sql) {
    return option("--query", sql);
  }

  /** A file or folder of SQL, query history or Spark logs. */
  public Optimize workload(Path path) {
    return option("--workload", path.toString());
  }

  public Optimize targetFileBytes(long bytes) {
    return option("--target-file-size", bytes + "B");
  }

  /** Counts from the start of {@link #run}, in whole seconds. */
  public Optimize maxTime(Duration time) {
    return option("--max-time", time.toSeconds() + "s");
  }

  /**
   * Any other option as it is typed, such as {@code option("--min-age", "2h")} or {@code
   * option("--verify")}. An option that repeats adds to its earlier values.
   *
   * @throws InlayException REFUSED for an option that only the command line has
   */
  public Optimize option(String flag, String... values) {
    Option option = Option.of(flag);
    if (option == null || COMMAND_LINE_ONLY.contains(option)) {
      throw InlayException.refused("The Java API has no option " + flag + ".");
    } else if (option.repeats()) {
      return values.length == 0 ? this : new Optimize(arguments.plus(option, List.of(values)));
    } else if (values.length != (option.label().isEmpty() ? 0 : 1)) {
      throw InlayException.refused(
          flag + " takes " + (option.label().isEmpty() ? "no" : "one") + " value.");
    }
    return new Optimize(arguments.with(option, values));
  }

  /** Plans, and writes nothing. */
  public Result dryRun() {
    return option("--dry-run").run();
  }

  /**
   * Plans, rewrites and commits.
   *
   * @throws InlayException with a message for people and a kind for programs. Every row is still in
   *     the table.
   */
  public Result run() {
    try {
      return Result.of(OptimizeCommand.optimize(arguments, SILENT));
    } catch (InlayException e) {
      throw new InlayException(
          e.kind(), Secrets.hide(String.valueOf(e.getMessage())), ifDiscreet(e.getCause()));
    } catch (UncheckedIOException e) {
      throw new InlayException(
          InlayException.Kind.FAILED,
          Secrets.hide("Reading or writing failed: " + e.getCause()),
          ifDiscreet(e));
    }
  }

  /** Null if its trace, which callers log, quotes a credential. */
  private static @Nullable Throwable ifDiscreet(@Nullable Throwable cause) {
    StringWriter trace = new StringWriter();
    if (cause != null) {
      cause.printStackTrace(new PrintWriter(trace));
    }
    return Secrets.hide(trace.toString()).contentEquals(trace.getBuffer()) ? cause : null;
  }
}
