package dev.inlay.cli.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** A process that answers each line of JSON with one, and ends when this process does. */
final class Child {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path log;
  private final Writer requests;
  private final BufferedReader answers;

  /** The child could not do what was asked. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(String message) {
      super(message);
    }
  }

  Child(String name, ProcessBuilder builder) throws IOException {
    log = Path.of("target", name + ".log").toAbsolutePath();
    Process process = builder.redirectError(log.toFile()).start();
    requests = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  synchronized JsonNode ask(Object request) throws IOException {
    requests.write(JSON.writeValueAsString(request) + "\n");
    requests.flush();
    String line = answers.readLine();
    if (line == null) {
      throw new IOException("The child process ended; see " + log);
    }
    JsonNode answer = JSON.readTree(line);
    if (answer.has("error")) {
      throw new Failed(request + ": " + answer.get("error").asText());
    }
    return answer;
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
