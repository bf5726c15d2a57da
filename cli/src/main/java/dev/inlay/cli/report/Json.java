package dev.inlay.cli.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes a report's fields through Jackson's streaming generator, which starts far faster than its
 * data binding.
 */
public final class Json {
  private static final double PRECISION = 1e6;

  private final JsonGenerator generator;

  private Json(JsonGenerator generator) {
    this.generator = generator;
  }

  /**
   * One line of ASCII, so that it survives any log and locale, and no name in it can steer a
   * terminal.
   */
  public static String of(Report report) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build()
            .createGenerator(text)) {
      generator.writeStartObject();
      report.writeJson(new Json(generator));
      generator.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public Json put(String name, String value) {
    return write(() -> generator.writeStringField(name, value));
  }

  public Json put(String name, boolean value) {
    return write(() -> generator.writeBooleanField(name, value));
  }

  public Json put(String name, long value) {
    return write(() -> generator.writeNumberField(name, value));
  }

  public Json put(String name, double value) {
    return write(() -> generator.writeNumberField(name, Math.rint(value * PRECISION) / PRECISION));
  }

  public Json put(String name, List<String> values) {
    return write(
        () -> {
          generator.writeFieldName(name);
          generator.writeArray(values.toArray(String[]::new), 0, values.size());
        });
  }

  public Json object(String name, Runnable fields) {
    return write(
        () -> {
          generator.writeObjectFieldStart(name);
          fields.run();
          generator.writeEndObject();
        });
  }

  public <T> Json objects(String name, List<T> items, Consumer<T> fields) {
    return write(
        () -> {
          generator.writeArrayFieldStart(name);
          for (T item : items) {
            generator.writeStartObject();
            fields.accept(item);
            generator.writeEndObject();
          }
          generator.writeEndArray();
        });
  }

  /** A list of objects that {@link #of} made. */
  Json embed(String name, List<String> objects) {
    return write(
        () -> {
          generator.writeFieldName(name);
          generator.writeRawValue("[" + String.join(",", objects) + "]");
        });
  }

  private interface Step {
    void run() throws IOException;
  }

  private Json write(Step step) {
    try {
      step.run();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
