package dev.inlay.cli;

import dev.inlay.cli.job.Deadline;
import dev.inlay.cli.job.Engine;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.Command;
import dev.inlay.cli.options.Option;
import dev.inlay.cli.options.OptionsFile;
import dev.inlay.cli.report.Completion;
import dev.inlay.cli.report.Help;
import dev.inlay.cli.report.Json;
import dev.inlay.cli.report.Page;
import dev.inlay.cli.report.Version;
import dev.inlay.cli.startup.NativeLibraries;
import dev.inlay.table.InlayException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs a command line: parses it, does the work, and prints the result or the reason why there is
 * none.
 */
public final class Main {
  private Main() {}

  public static void main(String[] words) {
    System.exit(runInThisProcess(List.of(words)));
  }

  public static int runInThisProcess(List<String> words) {
    return runInThisProcess(words, Engine.Starter.LOCAL);
  }

  /** Takes over the process's standard streams, logging and signals. Returns the exit code. */
  public static int runInThisProcess(List<String> words, Engine.Starter engine) {
    Console console = Console.ofProcess();
    configureLibraries(console.debug());
    return run(words, console, new Stop(stop -> Signals.listen(console, stop)), engine);
  }

  private static void configureLibraries(boolean debug) {
    NativeLibraries.use();
    System.getProperties()
        .putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", debug ? "info" : "off");
    // Spares loading java.sql and much of java.time for converters that no option uses.
    System.setProperty("picocli.converters.excludes", "java\\..*");
    // The console has streams of its own. Some libraries print to these the failures that they also
    // throw.
    if (!debug) {
      System.setErr(
          new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    }
    System.setOut(System.err);
  }

  public static int run(List<String> words, Console console, Stop stop) {
    return run(words, console, stop, Engine.Starter.LOCAL);
  }

  /** Returns the exit code. */
  public static int run(List<String> words, Console console, Stop stop, Engine.Starter engine) {
    // Read from the words, so that a command line that does not parse gets its error as JSON too.
    boolean json = words.contains(Option.JSON.flag());
    Result result;
    try {
      result = execute(Arguments.parse(words), console, stop, engine);
    } catch (RuntimeException | Error thrown) {
      console.trace(thrown);
      result = Result.failed(Failure.of(thrown, stop));
    }
    if (json || !(result.report() instanceof Failure)) {
      console.out().println(json ? Json.of(result.report()) : result.text(console));
    }
    boolean unprinted = console.out().checkError();
    if (result.failure() != null) {
      return fail(result.failure(), console);
    } else if (unprinted) {
      return fail(
          Failure.of(
              InlayException.Kind.FAILED,
              "The command ran, but its result could not be written to standard output."),
          console);
    }
    return 0;
  }

  private static Result execute(
      Arguments typed, Console console, Stop stop, Engine.Starter engine) {
    if (typed.has(Option.HELP)) {
      return Result.of(new Help(console.program(), typed.command()));
    } else if (typed.has(Option.VERSION)) {
      return Result.of(Version.current());
    }
    typed.checkMemory(Runtime.getRuntime().maxMemory());
    Path optionsFile = typed.path(Option.OPTIONS_FILE);
    OptionsFile.Contents contents =
        optionsFile == null
            ? new OptionsFile.Contents(typed, List.of())
            : OptionsFile.read(optionsFile, typed);
    Arguments common = contents.common();
    List<Arguments> tables = contents.tables();
    Deadline deadline = common.deadline();
    ResultFiles files = new ResultFiles(common, tables.isEmpty() ? List.of(common) : tables);
    Function<Arguments, Result> command = table -> onTable(table, console, stop, deadline, engine);
    Result result;
    if (tables.isEmpty()) {
      long start = System.nanoTime();
      result = command.apply(common);
      files.add(result.turn(common, start));
    } else {
      result = new Batch(console, stop, deadline, files).run(tables, command);
    }
    try {
      files.write();
      return result;
    } catch (InlayException e) {
      Failure unwritten = Failure.of(e.kind(), String.valueOf(e.getMessage()));
      return new Result(
          result.report(), result.next(), Objects.requireNonNullElse(result.failure(), unwritten));
    }
  }

  private static Result onTable(
      Arguments arguments, Console console, Stop stop, Deadline deadline, Engine.Starter engine) {
    if (arguments.command() != Command.SCAN
        && arguments.command() != Command.EXPLAIN
        && !arguments.has(Option.DRY_RUN)) {
      stop.listen();
    }
    Consumer<String> output = arguments.has(Option.QUIET) ? text -> {} : console::say;
    try (ProgressDisplay progress =
        new ProgressDisplay(console.errScreen(), output, stop, System::nanoTime)) {
      return switch (arguments.command()) {
        case OPTIMIZE -> OptimizeCommand.run(arguments, progress, deadline, engine);
        case SCAN -> ScanCommand.run(arguments, progress);
        case EXPLAIN -> ExplainCommand.run(arguments, progress);
        case UNDO -> UndoCommand.run(arguments, progress);
        case DEMO -> DemoCommand.run(arguments, progress);
        case COMPLETION -> Result.of(new Completion(console.program()));
      };
    } catch (RuntimeException | Error thrown) {
      console.trace(thrown);
      return Result.failed(Failure.of(thrown, stop));
    }
  }

  private static int fail(Failure failure, Console console) {
    Page page = new Page(console.errScreen());
    failure.writeText(page);
    console.say(page.toString());
    return failure.exitCode();
  }
}
