package dev.inlay.cli;

import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.report.Screen;
import dev.inlay.table.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Where a command prints: results to {@code out}, progress and errors to {@code err}.
 *
 * @param program what the user types to start Inlay
 * @param debug whether to show stack traces
 */
public record Console(
    PrintWriter out,
    Screen outScreen,
    PrintWriter err,
    Screen errScreen,
    String program,
    boolean debug) {
  /** Java cannot tell which of its streams are terminals, so the launcher says. */
  static Console ofProcess() {
    return new Console(
        utf8(FileDescriptor.out),
        screen("inlay.stdout.columns"),
        utf8(FileDescriptor.err),
        screen("inlay.stderr.columns"),
        System.getProperty("inlay.program", "bin/optimize"),
        isSet("INLAY_DEBUG"));
  }

  private static PrintWriter utf8(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
  }

  private static Screen screen(String property) {
    int columns = Integer.getInteger(property, 0);
    return new Screen(columns, columns > 0 && !isSet("NO_COLOR"));
  }

  private static boolean isSet(String variable) {
    return !Objects.requireNonNullElse(System.getenv(variable), "").isEmpty();
  }

  /** What the user types. A jar is started through Spark. */
  List<String> command(Arguments arguments) {
    return Stream.concat(
            program.endsWith(".jar") ? Stream.of("spark-submit") : Stream.empty(),
            arguments.words(program).stream())
        .toList();
  }

  void trace(Throwable thrown) {
    if (debug) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      say(Secrets.hide(trace.toString()));
    }
  }

  /** Writes to stderr at once. */
  void say(String text) {
    err.print(text);
    err.flush();
  }
}
