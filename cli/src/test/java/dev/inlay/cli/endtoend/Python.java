package dev.inlay.cli.endtoend;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Calls the functions of {@code readers.py}, in one process for all tests. */
final class Python {
  private static Child child;

  private Python() {}

  static void assumeAvailable() {
    assumeTrue(System.getProperty("pyiceberg") != null, "-Dpyiceberg names no interpreter");
  }

  static synchronized JsonNode call(Object... functionAndArguments) throws IOException {
    assumeAvailable();
    if (child == null) {
      child =
          new Child(
              "python",
              new ProcessBuilder(System.getProperty("pyiceberg"), "src/test/python/readers.py"));
    }
    return child.ask(functionAndArguments);
  }
}
