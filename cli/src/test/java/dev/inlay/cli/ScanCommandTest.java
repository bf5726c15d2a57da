package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanCommandTest {
  @TempDir Path table;

  @Test
  void showsEveryMeasureOfEachColumn() throws IOException {
    Folders.write(
        table, 5000, Folders.SCATTERED + ", 7 AS seven, NULL::INT AS nothing, [i] AS tags");
    assertThat(Ran.run("scan", "--table", table).exits(0).out())
        .contains("4 files, 20,000 rows", "4 small files", "tags.list.element", "--dry-run")
        .containsPattern("\nid +int64 +75.0% +1.0 +0.0 +0 +0 +0\n")
        .containsPattern("\nseven +int32 +0.0% +4.0 +3.0 +4 +0 +0\n")
        .containsPattern("\nnothing +int32 +100.0% +- +- +0 +0 +4\n")
        .containsPattern("Files at depth +1 +3-4\nid +4 +\\.\na +\\. +4\n");
  }

  @Test
  void jsonHoldsTheNamedColumns() throws IOException {
    Folders.scattered(table);
    JsonNode json =
        Ran.run("--json", "scan", "--table", table, "--columns", "B", "--target-file-size", "100kB")
            .exits(0)
            .json();
    assertThat(json.get("columns")).hasSize(1);
    assertThat(json.at("/columns/0/name").asText()).isEqualTo("b");
    assertThat(json.at("/columns/0/overlaps").asDouble()).isEqualTo(3);
    assertThat(json.at("/columns/0/depthHistogram"))
        .hasToString("[{\"from\":3,\"to\":4,\"files\":4,\"rows\":40000}]");
    assertThat(json.at("/fileSizes/target").asLong()).isEqualTo(100_000);
    assertThat(json.at("/fileSizes/smallFiles").asInt()).isZero();
    assertThat(Ran.run("scan", "--table", table, "--columns", "idx").exits(2).err())
        .contains("Did you mean id?");
  }

  @Test
  void wideTableShowsTheColumnsThatPruneBest() throws IOException {
    Folders.write(
        table,
        100,
        IntStream.range(0, 399)
                .mapToObj(column -> "i % 10 AS c" + column + ", ")
                .collect(Collectors.joining())
            + "i AS last");
    String text = Ran.run("scan", "--table", table).exits(0).out();
    assertThat(text.lines()).hasSizeLessThan(80);
    assertThat(text)
        .containsPattern("bounds\nlast ")
        .contains("375 more columns, skipping at most 0.0%");
    assertThat(Ran.run("scan", "--table", table, "--json").json().get("columns")).hasSize(400);
  }

  @Test
  void hostileNamesStayText() throws IOException {
    String hostile = "a,\033[2J\"b\"\n\u009b";
    Folders.write(table, 100, "i AS \"" + hostile.replace("\"", "\"\"") + "\", i AS 名前, i AS name");
    String text = Ran.run("scan", "--table", table).exits(0).out();
    assertThat(text).contains("a,\\u001b[2J\"b\"\\u000a\\u009b").doesNotContain("\033", "\u009b");
    List<String> lines = text.lines().filter(line -> line.contains("int64")).toList();
    assertThat(lines.get(1).substring("名前".length()))
        .isEqualTo(lines.get(2).substring("name".length()));

    Ran json =
        Ran.run("--table", table, "--columns", "`" + hostile + "`,名前", "--dry-run", "--json")
            .exits(0);
    assertThat(json.out().strip()).matches("[ -~]*");
    assertThat(json.json().at("/keys/0").asText()).isEqualTo(hostile);
    assertThat(Ran.run("scan", "--table", table, "--columns", "x").exits(2).err())
        .doesNotContain("\033");
  }
}
