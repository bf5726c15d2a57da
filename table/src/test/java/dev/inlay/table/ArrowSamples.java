package dev.inlay.table;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Arrow schemas that pyarrow wrote. */
public final class ArrowSamples {
  private ArrowSamples() {}

  public static String get(String name) {
    try (InputStream in = ArrowSamples.class.getResourceAsStream("arrow-schemas.properties")) {
      Properties samples = new Properties();
      samples.load(in);
      return requireNonNull(samples.getProperty(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
