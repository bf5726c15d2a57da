package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.report.Screen;
import dev.inlay.table.InlayException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptimizeCommandTest {
  @TempDir Path temp;
  private Path table;

  @BeforeEach
  void makeTable() throws IOException {
    table = Folders.scattered(temp.resolve("it's a table"));
  }

  private Object[] words(Object... more) {
    return Stream.concat(
            Stream.of("--table", table, "--columns", "A, b", "--target-file-size", "40kB"),
            Stream.of(more))
        .toArray();
  }

  @Test
  void dryRunForecastsTheRunAndWritesNothing() throws IOException {
    List<String> entries = Folders.entries(temp);
    JsonNode plan = Ran.run(words("--dry-run", "--json")).exits(0).json();
    assertThat(Folders.entries(temp)).isEqualTo(entries);
    assertThat(plan.get("status").asText()).isEqualTo("dry-run");
    assertThat(plan.get("keys")).hasToString("[\"a\",\"b\"]");
    assertThat(plan.get("skipRatio").has("after")).isFalse();
    assertThat(plan.get("bytesRewritten")).isEqualTo(plan.get("bytes"));
    assertThat(plan.get("extraDiskBytes").asLong())
        .isBetween(plan.get("bytes").asLong() / 4, plan.get("bytes").asLong() * 2);
    assertThat(plan.get("retainSeconds").asLong()).isEqualTo(3 * 86_400);

    JsonNode run = Ran.run(words("--json", "--verify")).exits(0).json();
    assertThat(run.get("status").asText()).isEqualTo("optimized");
    assertThat(run.at("/files/before").asInt()).isEqualTo(4);
    assertThat(Folders.entries(table)).hasSize(run.at("/files/after").asInt());
    assertThat(run.at("/skipRatio/before").asDouble()).isLessThan(0.05);
    assertThat(run.at("/skipRatio/after").asDouble()).isGreaterThan(0.5);
    assertThat(run.at("/skipRatio/expected")).isEqualTo(plan.at("/skipRatio/expected"));
    assertThat(run.at("/byKey/1/key").asText()).isEqualTo("b");
    assertThat(run.at("/byKey/1/rowGroupSkipRatio/after").asDouble()).isGreaterThan(0.4);
  }

  @Test
  void dryRunTextGivesGainCostAndTheCommandToType() {
    assertThat(Ran.run(words("--dry-run", "--retain", "36h")).exits(0).out())
        .contains(
            "(Parquet folder)",
            "4 files, 40,000 rows",
            "Rewrite 4 files",
            "Z-ordered by a, b",
            "nothing was written",
            "times fewer",
            "Needs about",
            "1 day 12 h",
            "by row group",
            "overall")
        .endsWith(
            "bin/optimize --table '"
                + temp
                + "/it'\\''s a table' --columns 'A, b' --target-file-size 40kB --retain 36h\n")
        .doesNotContain("\033");
  }

  @Test
  void secondRunDoesNothingAndUndoRestoresTheFiles() throws IOException {
    List<String> files = Folders.entries(table);
    String rows = Folders.fingerprint(table);
    Ran first = Ran.run(words()).exits(0);
    assertThat(first.out())
        .contains("Rewrote 4 files", "bin/optimize undo --table")
        .containsPattern("before +expected +after");
    assertThat(first.err().lines()).contains("Rewriting 40,000 rows...").hasSizeLessThan(8);
    assertThat(Folders.fingerprint(table)).isEqualTo(rows);

    assertThat(Ran.run(words()).exits(0).out())
        .contains("Nothing to do.", "--full")
        .doesNotContain("Next");
    JsonNode again = Ran.run(words("--json")).exits(0).json();
    assertThat(again.get("status").asText()).isEqualTo("nothing-to-do");
    assertThat(again.get("bytesRewritten").asLong()).isZero();
    assertThat(again.get("whyNothing").asText()).isNotEmpty();
    assertThat(
            Ran.run(words("--json", "--full", "--dry-run")).json().get("bytesRewritten").asLong())
        .isPositive();

    JsonNode undone = Ran.run("undo", "--table", table, "--json").exits(0).json();
    assertThat(undone.get("filesRestored").asInt()).isEqualTo(4);
    assertThat(Folders.entries(table)).isEqualTo(files);
    Ran.run("undo", "--table", table).exits(2);
  }

  @Test
  void sortToANewFolderLeavesTheTableAlone() throws IOException {
    List<String> files = Folders.entries(table);
    Path copy = temp.resolve("copy");
    Ran ran =
        Ran.run(
                words(
                    "--strategy",
                    "SORT",
                    "--output",
                    copy,
                    "--json",
                    "--quiet",
                    "--threads",
                    1,
                    "--temp-dir",
                    temp))
            .exits(0);
    assertThat(ran.err()).isEmpty();
    assertThat(ran.json().get("output").asText()).isEqualTo(copy.toString());
    assertThat(ran.json().at("/byKey/0/skipRatio/after").asDouble()).isGreaterThan(0.8);
    assertThat(ran.json().at("/byKey/1/skipRatio/after").asDouble()).isLessThan(0.05);
    assertThat(Folders.entries(table)).isEqualTo(files);
    assertThat(Folders.fingerprint(copy)).isEqualTo(Folders.fingerprint(table));
  }

  @Test
  void emptyTableHasTheContractsFields() throws IOException {
    table = Files.createDirectory(temp.resolve("empty"));
    JsonNode json = Ran.run(words("--json")).exits(0).json();
    assertThat(json.get("status").asText()).isEqualTo("nothing-to-do");
    assertThat(
            List.of(
                "/bytesRewritten",
                "/files/before",
                "/files/after",
                "/skipRatio/before",
                "/skipRatio/expected",
                "/skipRatio/after"))
        .allMatch(field -> json.at(field).isNumber());
    assertThat(Ran.run(words()).exits(0).out()).contains("The table has no files.");
  }

  @Test
  void dryRunWarnsOfWhatARunRefuses() throws IOException {
    Files.createDirectory(table.resolve("_spark_metadata"));
    assertThat(Ran.run(words("--dry-run")).exits(0).out())
        .contains("A real run would be refused because", "streaming")
        .doesNotContain("Next");
    assertThat(Ran.run(words()).exits(2).err()).contains("streaming");
  }

  @Test
  void wrongUseExitsWithTwo() {

    assertThat(Ran.run("--table", table, "--columns", "idd").exits(2).err())
        .contains("Did you mean id?");
    assertThat(Ran.run("--table", temp.resolve("missing"), "--columns", "a").exits(2).out())
        .isEmpty();
    assertThat(Ran.run(words("--temp-dir", table.resolve("part-0.parquet"))).exits(2).err())
        .contains("--temp-dir");
  }

  @Test
  void corruptFileExitsWithOne() throws IOException {
    Files.write(
        table.resolve("part-1.parquet"),
        Arrays.copyOf(Files.readAllBytes(table.resolve("part-1.parquet")), 5000));
    JsonNode error = Ran.run(words("--json")).exits(1).json();
    assertThat(error.get("kind").asText()).isEqualTo("failed");
    assertThat(error.get("message").asText()).contains("part-1.parquet");
  }

  @Test
  void groupLostToAnotherWriterExitsWithThree() {
    Ran ran =
        Ran.disturbed(
                stop -> {
                  try {
                    Files.copy(
                        table.resolve("part-0.parquet"),
                        table.resolve("part-1.parquet"),
                        StandardCopyOption.REPLACE_EXISTING);
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                },
                words("--json"))
            .exits(3);
    assertThat(ran.json().get("status").asText()).isEqualTo("partial");
    assertThat(ran.json().get("lost")).hasSize(1);
    assertThat(ran.err()).contains("run the command again");
  }

  @Test
  void stoppedRunCleansUp() throws IOException {
    List<String> files = Folders.entries(table);
    Ran ran = Ran.disturbed(stop -> stop.request(143), words("--json")).exits(143);
    assertThat(ran.json().get("kind").asText()).isEqualTo("stopped");
    assertThat(Folders.entries(table)).isEqualTo(files);
    assertThat(Folders.entries(temp)).filteredOn(entry -> entry.endsWith(".parquet")).hasSize(4);
  }

  @Test
  void unexpectedFailuresAreOneLine() {
    Ran outOfMemory =
        Ran.disturbed(
                stop -> {
                  throw new IllegalStateException(new OutOfMemoryError());
                },
                words())
            .exits(1);
    assertThat(outOfMemory.err().lines()).last().asString().contains("Out of memory", "--memory");
    Ran bug =
        Ran.disturbed(
                stop -> {
                  throw new IllegalStateException("two\nlines");
                },
                words())
            .exits(1);
    assertThat(bug.err().lines())
        .last()
        .asString()
        .contains("bug in Inlay", "two", "lines", "INLAY_DEBUG");
  }

  @Test
  void unknownOutcomeOutranksAStop() {
    Ran.disturbed(
            stop -> {
              stop.request(143);
              throw new InlayException(
                  InlayException.Kind.OUTCOME_UNKNOWN, "The commit timed out.", null);
            },
            words())
        .exits(4);
  }

  @Test
  void terminalGetsColourAndWrappedLines() {
    Ran ran = Ran.run(new Screen(80, true), (text, stop) -> {}, words()).exits(0);
    assertThat(ran.out()).contains("\033[1;32mDone\033[0m");
    assertThat(
            ran.out()
                .replaceAll("\033\\[[0-9;]*m", "")
                .lines()
                .filter(line -> !line.contains(temp.toString())))
        .allMatch(line -> line.length() <= 80);
    assertThat(ran.err()).doesNotContain("\n").endsWith("\r\033[K");
  }
}
