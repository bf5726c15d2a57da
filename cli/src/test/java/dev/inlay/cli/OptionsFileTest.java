package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.options.Arguments;
import dev.inlay.cli.options.OptionsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One nightly job for many tables, and its metrics. */
class OptionsFileTest {
  private static final String NIGHTLY =
      """
      target-file-size: 40kB
      columns: [a, b]
      metrics-file: inlay.prom
      report: inlay.html
      tables:
        - first
        - table: mis"sing
        - table: second
          columns: b
      """;

  @TempDir Path temp;

  private Path file(String text) throws IOException {
    return Files.writeString(temp.resolve("nightly.yaml"), text);
  }

  @Test
  void oneFailureDoesNotStopTheOtherTables() throws IOException {
    Path first = Folders.scattered(temp.resolve("first"));
    Path second = Folders.scattered(temp.resolve("second"));
    String rows = Folders.fingerprint(second);

    Ran ran = Ran.run("--options-file", file(NIGHTLY), "--json").exits(2);

    JsonNode tables = ran.json().get("tables");
    assertThat(ran.json().get("status").asText()).isEqualTo("error");
    assertThat(tables.findValuesAsText("status"))
        .containsExactly("optimized", "error", "optimized");
    assertThat(tables.at("/0/result/keys")).hasToString("[\"a\",\"b\"]");
    assertThat(tables.at("/2/result/keys")).hasToString("[\"b\"]");
    assertThat(ran.err()).contains("mis\"sing: There is no table", "1 of 3 tables");
    assertThat(Folders.fingerprint(second)).isEqualTo(rows);
    assertThat(Files.readString(temp.resolve("inlay.html"))).contains("3 tables", "no table at");
    assertThat(Files.readAllLines(temp.resolve("inlay.prom")))
        .containsOnlyOnce("# TYPE inlay_skip_ratio gauge")
        .contains(
            "inlay_last_run_exit_code{table=\"" + first + "\"} 0",
            "inlay_last_run_exit_code{table=\"" + temp + "/mis\\\"sing\"} 2",
            "inlay_table_rows{table=\"" + second + "\"} 40000",
            "inlay_files{table=\""
                + first
                + "\",stage=\"after\"} "
                + tables.at("/0/result/files/after"));
  }

  @Test
  void theCommandLineOutranksTheFileAndPicksATable() throws IOException {
    Path second = Folders.scattered(temp.resolve("second"));
    Path file = file("\uFEFFDry_Run: yes\r\n" + NIGHTLY.replace("\n", "\r\n"));

    JsonNode result =
        Ran.run(
                "--options-file",
                file,
                "--table",
                temp + "/./second/",
                "--target-file-size=50kB",
                "--json")
            .exits(0)
            .json();

    assertThat(result.get("status").asText()).isEqualTo("dry-run");
    assertThat(result.get("keys")).hasToString("[\"b\"]");
    assertThat(result.get("targetFileBytes").asLong()).isEqualTo(50_000);
    assertThat(Ran.run("scan", "--options-file", file).exits(2).out())
        .contains(second + " (Parquet");
    assertThat(Ran.run("undo", "--options-file", file).exits(2).err()).contains("--table");
  }

  @Test
  void aSignalEndsAllTables() throws IOException {
    Folders.scattered(temp.resolve("first"));
    Path second = Folders.scattered(temp.resolve("second"));
    List<String> files = Folders.entries(second);

    Ran ran = Ran.disturbed(stop -> stop.request(143), "--options-file", file(NIGHTLY), "--json");

    assertThat(ran.exits(143).json().get("tables").findValuesAsText("status"))
        .containsExactly("error", "skipped", "skipped");
    assertThat(Folders.entries(second)).isEqualTo(files);
  }

  @Test
  void aFailureReplacesTheLastMetrics() throws IOException {
    Path metrics = Files.writeString(temp.resolve("inlay.prom"), "stale");

    Ran.run("--table", temp.resolve("gone"), "--metrics-file", metrics).exits(2);

    assertThat(Files.readString(metrics)).contains("status=\"error\"} 1").doesNotContain("stale");
    assertThat(Folders.entries(temp)).containsExactly("inlay.prom");
  }

  @Test
  void aSuccessDoesNotHideAFailureUnderTheSameName() throws IOException {
    Folders.scattered(temp.resolve("t"));
    Path file = file("metrics-file: inlay.prom\ntables: [{table: t, columns: nope}, t]");

    Ran.run("scan", "--options-file", file).exits(2);

    assertThat(Files.readAllLines(temp.resolve("inlay.prom")))
        .containsOnlyOnce("inlay_last_run_exit_code{table=\"" + temp.resolve("t") + "\"} 2");
  }

  @Test
  void theTypedCatalogPicksAmongEntriesOfOneName() throws IOException {
    Path file =
        file(
            """
            tables:
              - &prod {table: db.t, catalog: prod, conf: uri=prod}
              - {<<: *prod, catalog: dev, conf: uri=dev}
            """);
    Arguments typed = Arguments.parse(List.of("--table=db.t", "--catalog=dev"));

    assertThat(OptionsFile.read(file, typed).common().access().settings())
        .containsEntry("uri", "dev");
  }

  @Test
  void aFileThatAsksForADryRunUndoesNothing() throws IOException {
    Path table = Folders.scattered(temp.resolve("t"));
    Ran.run("--table", table, "--columns=a").exits(0);
    List<String> files = Folders.entries(table);

    Ran ran = Ran.run("undo", "--options-file", file("dry-run: true\ntable: t"));

    assertThat(ran.exits(2).err()).contains("undo has no dry run");
    assertThat(Folders.entries(table)).isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "# nothing | is empty",
        "table: t~colums: a | line 2: There is no option --colums. Did you mean --columns?",
        "table: t~table: u | line 2: 'table' is given twice",
        "table: t~tables: [u] | both",
        "tables: | needs a list",
        "tables:~- columns: a | line 2: this entry names no table",
        "tables:~- table: t~  max-time: 1h | line 3: 'max-time' applies to all tables",
        "table: t~memory: 2GB | only on the command line",
        "table: t~dry-run: maybe | true or false",
        "table: [t, u] | one plain value",
        "table: | lacks a value",
        "tables: &all [*all] | expected lines",
        "table: t~conf:~  token: hunter2: x | line 3: this is not one YAML document",
        "&all {<<: *all, table: t} | line 1: '<<' merges",
        "table: t~conf: &own {<<: [*own, *own]} | line 2: '<<' merges",
        "table: t~<<: 5 | line 2",
        "password=hunter2 | expected lines",
      })
  void aWrongFileNamesTheLineAndNoValue(String text, String message) throws IOException {
    assertThat(Ran.run("--options-file", file(text.replace('~', '\n'))).exits(2).err())
        .contains(message)
        .doesNotContain("hunter2");
  }
}
