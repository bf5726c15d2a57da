package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.inlay.cli.report.Screen;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a command line printed and returned. */
public record Ran(int exitCode, String out, String err) {
  public static Ran run(Object... words) {
    return run(Screen.PLAIN, (step, stop) -> {}, words);
  }

  /**
   * Runs in this process. {@code onProgress} hears each text on stderr, on the thread that writes
   * it.
   */
  static Ran run(Screen screen, BiConsumer<String, Stop> onProgress, Object... words) {
    Stop stop = new Stop(listening -> {});
    StringWriter out = new StringWriter();
    StringWriter err =
        new StringWriter() {
          @Override
          public void write(String text, int from, int length) {
            super.write(text, from, length);
            onProgress.accept(text, stop);
          }
        };
    Console console =
        new Console(
            new PrintWriter(out), screen, new PrintWriter(err), screen, "bin/optimize", false);
    int exitCode = Main.run(Stream.of(words).map(Object::toString).toList(), console, stop);
    return new Ran(exitCode, out.toString(), err.toString());
  }

  /** Runs with an action at the moment when the plan is made and nothing is written yet. */
  public static Ran disturbed(Consumer<Stop> action, Object... words) {
    return run(
        Screen.PLAIN,
        (text, stop) -> {
          if (text.startsWith("Rewriting")) {
            action.accept(stop);
          }
        },
        words);
  }

  public Ran exits(int expected) {
    assertThat(exitCode).as(out + err).isEqualTo(expected);
    assertThat(err).doesNotContain("\tat ");
    return this;
  }

  public JsonNode json() {
    try {
      return new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(out);
    } catch (IOException e) {
      throw new AssertionError("Not one JSON value: " + out, e);
    }
  }
}
