package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.table.iceberg.SampleTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that name no keys, or only a part of the table. */
class LaterRunsTest {
  @TempDir Path directory;

  @Test
  void withoutKeysTheScanSuggestsSomeAndNothingChanges() throws IOException {
    Path table =
        Folders.write(
            directory.resolve("t"),
            2000,
            "i order_id, hash(i) % 1000 customer_id, hash(-i) % 7 x, date '2020-01-01' + (i // 100)::int ordered");
    List<String> before = Folders.entries(directory);

    JsonNode json = Ran.run("--table", table, "--json").exits(0).json();

    assertThat(json.get("suggestedKeys"))
        .map(JsonNode::asText)
        .containsExactly("ordered", "customer_id");
    assertThat(Ran.run("--table", table).out())
        .contains("Nothing was changed", "--columns ordered,customer_id");
    assertThat(Folders.entries(directory)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLayoutIsRememberedByRunsAndNotByDryRuns(boolean iceberg) throws IOException {
    Path table = directory.resolve("t");
    List<String> keys = iceberg ? SampleTable.KEYS : List.of("b", "a");
    if (iceberg) {
      SampleTable.create(table, 20_000);
    } else {
      Folders.scattered(table);
    }
    Ran.run("--table", table, "--columns", String.join(",", keys), "--dry-run").exits(0);
    assertThat(Ran.run("--table", table, "--json").json().has("suggestedKeys")).isTrue();
    Ran.run(
            "--table",
            table,
            "--columns",
            String.join(",", keys),
            "--strategy",
            "sort",
            "--target-file-size",
            "60kB")
        .exits(0);
    List<String> entries = Folders.entries(table);

    JsonNode json = Ran.run("--table", table, "--json").exits(0).json();

    assertThat(json.get("status").asText()).isEqualTo("nothing-to-do");
    assertThat(json.get("keys")).map(JsonNode::asText).isEqualTo(keys);
    assertThat(json.get("strategy").asText()).isEqualTo("sort");
    assertThat(json.get("targetFileBytes").asLong()).isEqualTo(60_000);
    assertThat(Folders.entries(table)).isEqualTo(entries);
    Ran.run("undo", "--table", table).exits(0);
  }

  @Test
  void aLayoutFromALaterReleaseIsNotGuessedAt() throws IOException {
    Path table = Folders.scattered(directory.resolve("t"));
    Files.writeString(
        Files.createDirectory(directory.resolve(".t.inlay")).resolve("layout"),
        "version=2&strategy=zorder&key=-1:a");

    assertThat(Ran.run("--table", table).exits(2).err()).contains("later release", "--columns");
  }

  @Test
  void youngFilesOfAFolderStay() throws IOException {
    Path table = Folders.scattered(directory.resolve("t"));
    for (int file = 0; file < 3; file++) {
      Files.setLastModifiedTime(
          table.resolve("part-" + file + ".parquet"),
          FileTime.from(Instant.now().minus(Duration.ofHours(3))));
    }

    JsonNode json =
        Ran.run("--table", table, "--columns", "a", "--min-age", "2h", "--json").exits(0).json();

    assertThat(json.at("/files/rewritten").asInt()).isEqualTo(3);
    assertThat(table.resolve("part-3.parquet")).exists();
  }

  @Test
  void youngFilesOfAnIcebergTableStay() {
    Path table = directory.resolve("t");
    SampleTable.create(table, 5000);

    assertThat(
            Ran.run("--table", table, "--columns", SampleTable.KEYS.get(0), "--min-age", "2h")
                .exits(0)
                .out())
        .contains("No file is within");
  }

  @Test
  void onlyFilesThatMayMatchAreInScope() throws IOException {
    Path table = directory.resolve("t");
    Folders.scattered(table.resolve("region=eu"));
    Folders.scattered(table.resolve("region=us"));

    JsonNode json =
        Ran.run(
                "--table",
                table,
                "--columns",
                "a",
                "--where",
                "region = 'us' and id >= 15000",
                "--json")
            .exits(0)
            .json();

    assertThat(json.at("/files/rewritten").asInt()).isEqualTo(3);
    assertThat(Folders.entries(table).stream().filter(entry -> entry.contains("part-")))
        .hasSize(5)
        .contains("region=us/part-0.parquet");
    assertThat(Ran.run("--table", table, "--where", "regoin = 'eu'").exits(2).err())
        .contains("--where");
  }

  @Test
  void aWorkloadStandsInForTheColumns() throws IOException {
    Path table = Folders.scattered(directory.resolve("t"));
    String query = "select * from t where b = ?";

    assertThat(Ran.run("--table", table, "--query", "select * from t").exits(2).err())
        .contains("No query filters");
    assertThat(
            Ran.run("--table", table, "--query", query, "--target-file-size", "30kB", "--dry-run")
                .exits(0)
                .out())
        .contains("1 *", "Z-order by b", "leave as is", "Why", "query of the workload");
    JsonNode json =
        Ran.run("--table", table, "--query", query, "--target-file-size", "30kB", "--json")
            .exits(0)
            .json();

    assertThat(json.get("keys")).map(JsonNode::asText).containsExactly("b");
    assertThat(json.at("/candidates/0/chosen").asBoolean()).isTrue();
    assertThat(json.at("/skipRatio/after").asDouble()).isGreaterThan(0.85);
  }

  @Test
  void aSpentBudgetIsPartialAndNoFailure() throws IOException {
    Path table = Folders.scattered(directory.resolve("t"));
    long budget = Files.size(table.resolve("part-0.parquet")) * 5 / 2;

    JsonNode json =
        Ran.run(
                "--table",
                table,
                "--columns",
                "a",
                "--target-file-size",
                "50kB",
                "--max-rewrite",
                budget,
                "--json")
            .exits(0)
            .json();

    assertThat(json.get("status").asText()).isEqualTo("partial");
    assertThat(json.get("bytesRewritten").asLong()).isBetween(1L, budget);
    assertThat(Ran.run("--table", table, "--max-rewrite", "2kB").exits(0).out())
        .contains("A larger budget");
    assertThat(
            Ran.run("--table", table, "--max-rewrite", budget, "--output", directory.resolve("o"))
                .exits(2)
                .err())
        .contains("every row");
  }
}
