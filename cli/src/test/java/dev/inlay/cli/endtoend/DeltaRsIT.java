package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** delta-rs writes a table, Inlay rewrites it, and delta-rs must see no difference. */
@Tag("slow")
class DeltaRsIT {
  private static Child python;

  @TempDir Path folder;
  private String table;

  @BeforeAll
  static void startPython() throws IOException {
    String program = System.getProperty("deltalake");
    assumeTrue(program != null, "-Ddeltalake names no interpreter");
    python = new Child("delta-rs", new ProcessBuilder(program, "src/test/python/delta_rs.py"));
  }

  @BeforeEach
  void start() {
    table = folder.resolve("t").toString();
  }

  private JsonNode call(String function, Object... arguments) {
    try {
      return python.ask(Stream.concat(Stream.of(function, table), Stream.of(arguments)).toArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> rows(String condition) {
    return Child.texts(call("rows", null, condition));
  }

  private Object[] optimize() {
    return new Object[] {
      "--table", table, "--columns", "n,ts", "--target-file-size", "12kB", "--verify", "--json"
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta.setTransactionRetentionDuration=interval 1 day",
        "delta.enableChangeDataFeed=true",
        "delta.enableDeletionVectors=true",
        "delta.columnMapping.mode=name"
      })
  void deltaRsReadsTheSameAndGoesOn(String property) {
    String[] pair = property.split("=", -1);
    call("create", Map.of(pair[0], pair[1]));
    call("delete", "id % 10 = 3");
    List<String> before = rows("true");
    List<String> narrow = rows("n < 100 and p = 'é'");
    boolean plain = !property.contains("Vectors");
    JsonNode counts = plain ? call("filtered") : null;

    assertThat(Ran.run(optimize()).exits(0).json().at("/skipRatio/after").asDouble())
        .isGreaterThan(0.1);

    assertThat(rows("true")).isEqualTo(before).hasSize(2700);
    assertThat(Child.texts(call("rows", 3, "true"))).isEqualTo(before);
    assertThat(rows("n < 100 and p = 'é'")).isEqualTo(narrow).isNotEmpty();
    if (plain) {
      assertThat(call("filtered")).isEqualTo(counts);
    }
    call("append", 5000, 1);
    call("delete", "id = 6");
    if (property.contains("Feed")) {
      assertThat(Child.texts(call("changes", 4)))
          .containsExactlyInAnyOrder("insert 5000", "delete 6");
    }
    assertThat(call("tidy").asInt()).isPositive();
    assertThat(rows("id != 5000")).hasSize(2699).isSubsetOf(before);
    assertThat(Ran.run("--table", table, "--full").exits(0).out()).contains("by n, ts");
    assertThat(rows("id != 5000")).hasSize(2699).isSubsetOf(before);
  }

  @Test
  void aProcessThatCommitsWithoutPauseLosesNothing() throws IOException {
    call("create", Map.of());
    List<String> before = rows("true");
    Path marker = folder.resolve("stop");
    CompletableFuture<JsonNode> appends =
        CompletableFuture.supplyAsync(() -> call("append_until", marker.toString()));
    try {
      for (int run = 0; run < 3; run++) {
        Ran.run("--table", table, "--columns", "n", "--full").exits(0);
      }
    } finally {
      Files.createFile(marker);
    }

    int appended = appends.join().asInt();
    assertThat(rows("id >= 100000")).hasSize(appended);
    assertThat(rows("id < 100000")).isEqualTo(before);
  }
}
