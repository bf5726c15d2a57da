package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on a Delta table, while other writers change it. */
class DeltaTest {
  @TempDir Path folder;
  private DeltaWriter table;

  @BeforeEach
  void start() throws IOException {
    table = new DeltaWriter(folder.resolve("a b%20#:t"), DeltaWriter.SCATTERED);
  }

  private void fill(String... features) {
    table.define(features).append(3000, Folders.SCATTERED).append(3000, Folders.SCATTERED);
  }

  private void fillPartitions() {
    table.fields(DeltaWriter.SCATTERED + ", p string").partitionedBy("p").define();
    for (int file = 0; file < 2; file++) {
      table.append(1500, Folders.SCATTERED, "p=x%2Fy z%3A", Map.of("p", "x/y z:"));
      table.append(
          1500,
          Folders.SCATTERED,
          "p=__HIVE_DEFAULT_PARTITION__",
          Collections.singletonMap("p", null));
    }
  }

  private Object[] words(Object... more) {
    return Stream.concat(
            Stream.of(
                "--table", table.root, "--columns", "a,b", "--target-file-size", "16kB", "--json"),
            Stream.of(more))
        .toArray();
  }

  private Ran undo() {
    return Ran.run("undo", "--table", table.root);
  }

  @Test
  void oneCommitChangesNoRowAndASecondRunCommitsNothing() throws IOException {
    fillPartitions();
    table.delete(table.files().get(0), 0, 7, 1499);
    String rows = table.fingerprint();
    long before = table.version();

    JsonNode report = Ran.run(words("--verify")).exits(0).json();

    assertThat(report.at("/skipRatio/after").asDouble()).isGreaterThan(0.1);
    assertThat(table.fingerprint()).isEqualTo(rows).startsWith("5997 ");
    assertThat(table.version()).isEqualTo(before + 1);
    for (String kind : List.of("add", "remove")) {
      assertThat(table.actions(before + 1, kind))
          .isNotEmpty()
          .noneMatch(file -> file.get("dataChange").asBoolean(true));
    }
    assertThat(table.files())
        .allMatch(
            file ->
                file.get("path")
                    .asText()
                    .matches("p=(x%252Fy%20z%253A|__HIVE_DEFAULT_PARTITION__)/inlay-.*"));
    assertThat(Ran.run("--table", table.root, "--json").exits(0).json().get("status").asText())
        .isEqualTo("nothing-to-do");
    assertThat(table.version()).isEqualTo(before + 1);
    assertThat(table.strays()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void noRunAmongRandomAppendsAndDeletesChangesARow(int seed) throws IOException {
    Random random = new Random(seed);
    fill();
    for (int round = 0; round < 4; round++) {
      List<JsonNode> whole =
          table.files().stream().filter(file -> !file.has("deletionVector")).toList();
      JsonNode victim = whole.get(random.nextInt(whole.size()));
      int count = DeltaWriter.statistics(victim).get("numRecords").asInt();
      table.delete(
          victim, IntStream.range(0, count).filter(row -> random.nextInt(4) == 0).toArray());
      table.append(1 + random.nextInt(2000), Folders.SCATTERED);
      String rows = table.fingerprint();

      JsonNode report = Ran.run(words("--verify")).exits(0).json();
      assertThat(table.fingerprint()).isEqualTo(rows);
      if (report.get("status").asText().equals("optimized") && random.nextBoolean()) {
        undo().exits(0);
        assertThat(table.fingerprint()).isEqualTo(rows);
      }
    }
    assertThat(table.strays()).isEmpty();
  }

  @Test
  void appendsAndANewColumnDoNotFailTheCommit() {
    fill();
    List<String> rows = new ArrayList<>();
    Ran.disturbed(
            stop -> {
              table.fields(DeltaWriter.SCATTERED + ", c long").define();
              IntStream.range(0, 30)
                  .forEach(number -> table.append(1, Folders.SCATTERED + ", i AS c"));
              rows.add(table.fingerprint());
            },
            words())
        .exits(0);

    assertThat(table.actions(table.version(), "remove")).hasSize(2);
    assertThat(rows).containsExactly(table.fingerprint());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConcurrentDeleteCostsOnlyItsGroup(boolean wholeFile) throws IOException {
    fillPartitions();
    JsonNode victim = table.files().get(0);
    List<String> rows = new ArrayList<>();
    Ran ran =
        Ran.disturbed(
            stop -> {
              if (wholeFile) {
                table.commit(DeltaWriter.action("remove", victim));
              } else {
                table.delete(victim, 3);
              }
              rows.add(table.fingerprint());
            },
            words());

    assertThat(ran.exits(3).out()).contains("changed or removed");
    assertThat(rows).containsExactly(table.fingerprint());
    assertThat(table.actions(table.version(), "remove"))
        .hasSize(2)
        .allMatch(file -> file.at("/partitionValues/p").isNull());
    assertThat(table.strays()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"restored column", "feature", "replaced table", "trimmed log"})
  void aChangeThatTheNewFilesDoNotSuitStopsTheCommit(String change) throws IOException {
    String mapped = "id long id 1, a integer a 2, b integer b 3";
    table
        .fields(mapped)
        .property("delta.columnMapping.mode", "name")
        .property("delta.columnMapping.maxColumnId", 4)
        .define();
    table.append(3000, Folders.SCATTERED + ", i AS dropped").append(3000, Folders.SCATTERED);
    Ran ran =
        Ran.disturbed(
            stop -> {
              switch (change) {
                case "restored column" ->
                    table.fields(mapped + ", dropped long dropped 4").define();
                case "feature" -> table.define("icebergCompatV2");
                case "replaced table" -> recreate(mapped);
                default -> table.entry(2).toFile().delete();
              }
            },
            words());

    ran.exits(3);
    assertThat(table.files()).allMatch(file -> file.get("path").asText().startsWith("old-"));
  }

  private void recreate(String fields) {
    try {
      new DeltaWriter(table.root, fields).property("delta.columnMapping.mode", "name").define();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void undoListsTheSameFilesAgainRunByRun() {
    fill();
    table.delete(table.files().get(1), 5);
    String rows = table.fingerprint();
    List<JsonNode> original = table.files();
    assertThat(undo().exits(2).err()).contains("nothing to undo");
    Ran.run(words()).exits(0);
    List<JsonNode> first = table.files();
    Ran.run("--table", table.root, "--columns", "id", "--full").exits(0);

    undo().exits(0);
    assertThat(table.files()).containsExactlyInAnyOrderElementsOf(first);
    undo().exits(0);
    original.forEach(file -> ((ObjectNode) file).put("dataChange", false));
    assertThat(table.files()).containsExactlyInAnyOrderElementsOf(original);
    assertThat(table.fingerprint()).isEqualTo(rows);
    assertThat(undo().exits(2).err()).contains("nothing to undo");
  }

  @ParameterizedTest
  @ValueSource(strings = {"another writer", "has been deleted", "VACUUM"})
  void undoIsRefusedWhenItCouldLoseRows(String reason) throws IOException {
    table.property(
        "delta.deletedFileRetentionDuration",
        reason.equals("VACUUM") ? "interval 0 hours" : "interval 1 day");
    fill();
    Ran.run(words()).exits(0);
    if (reason.equals("another writer")) {
      table.delete(table.files().get(0), 1);
    } else if (reason.equals("has been deleted")) {
      Files.delete(table.root.resolve("old-0.parquet"));
    }
    long version = table.version();

    assertThat(undo().exits(2).err()).contains(reason);
    assertThat(table.version()).isEqualTo(version);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "icebergCompatV2",
        "catalogManaged",
        "futureFeature",
        "delta.universalFormat.enabledFormats",
        "delta.compatibility.symlinkFormatManifest.enabled"
      })
  void whatCannotBeKeptIsRefusedByNameAndCanStillBeRead(String name) throws IOException {
    if (name.startsWith("delta.")) {
      table.property(name, true);
      fill();
    } else {
      fill(name);
    }
    List<String> entries = Folders.entries(table.root);

    assertThat(Ran.run(words()).exits(2).err()).contains(name);
    assertThat(Ran.run(words("--dry-run")).exits(0).out()).contains(name);
    Ran.run("scan", "--table", table.root).exits(0);
    Ran.run("explain", "--table", table.root, "--query", "SELECT * FROM t WHERE a = 1").exits(0);
    assertThat(Folders.entries(table.root)).isEqualTo(entries);
  }

  @Test
  void aFileWhoseRowsAreAllDeletedIsRemoved() {
    fill();
    table.delete(table.files().get(0), IntStream.range(0, 3000).toArray());
    String rows = table.fingerprint();
    Ran.run(words("--verify")).exits(0);
    assertThat(table.fingerprint()).isEqualTo(rows);
    assertThat(table.files()).noneMatch(file -> file.has("deletionVector"));
  }

  @Test
  void aFeatureThatReadersMustKnowIsRefusedByName() {
    fill("futureReaderFeature");
    assertThat(Ran.run("scan", "--table", table.root).exits(2).err())
        .contains("futureReaderFeature");
  }

  @Test
  void aCloneIsRewrittenInItsOwnFolderUnlessItsFilesAreOutOfReach() throws IOException {
    fill();
    List<String> original = Folders.entries(table.root);
    DeltaWriter clone = new DeltaWriter(folder.resolve("clone"), DeltaWriter.SCATTERED).define();
    ObjectNode add = table.files().get(0).deepCopy();
    clone.commit(DeltaWriter.action("add", add.put("path", table.path(add).toUri().toString())));
    String rows = clone.fingerprint();

    Ran.run("--table", clone.root, "--columns", "a", "--full").exits(0);

    assertThat(clone.fingerprint()).isEqualTo(rows);
    assertThat(clone.files()).allMatch(file -> clone.path(file).startsWith(clone.root));
    assertThat(Folders.entries(table.root)).isEqualTo(original);
    clone.commit(DeltaWriter.action("add", add.put("path", "other://nowhere/x.parquet")));
    assertThat(Ran.run("--table", clone.root).exits(2).err()).contains("another kind of storage");
  }

  @Test
  void aDamagedLogIsNamed() throws IOException {
    fill();
    Files.writeString(table.entry(2), "{\"add\":{\"path\":");
    assertThat(Ran.run(words()).exits(1).err())
        .contains("Cannot read the Delta log of " + table.root);
  }

  @Test
  void whereAndMinAgeLeaveOtherFilesAlone() {
    fillPartitions();
    assertThat(Ran.run(words("--min-age", "1h")).exits(0).json().get("status").asText())
        .isEqualTo("nothing-to-do");
    Ran.run(words("--where", "p = 'x/y z:'")).exits(0);
    assertThat(table.actions(table.version(), "remove"))
        .hasSize(2)
        .allMatch(file -> file.at("/partitionValues/p").asText().equals("x/y z:"));
  }

  @Test
  void aWorkloadChoosesTheKeys() {
    fillPartitions();
    JsonNode report =
        Ran.run(
                "--table",
                table.root,
                "--query",
                "SELECT * FROM t WHERE b < 900 AND p IS NULL",
                "--target-file-size",
                "8kB",
                "--json")
            .exits(0)
            .json();
    assertThat(report.get("keys").toString()).isEqualTo("[\"b\"]");
    assertThat(report.at("/skipRatio/before").asDouble()).isEqualTo(0.5);
    assertThat(report.at("/skipRatio/after").asDouble()).isGreaterThan(0.8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "iceberg"})
  void aCopyHasTheLiveRowsUnderTodaysNames(String format) throws IOException {
    table
        .fields("id long id 1, a integer b 3, b long a 2, day date c-5 5, late string c-6 6")
        .partitionedBy("day")
        .property("delta.columnMapping.mode", "name")
        .define()
        .append(2000, Folders.SCATTERED + ", 'x' AS dropped", "zz", Map.of("c-5", "2024-02-29"));
    table.delete(table.files().get(0), 1, 2);
    String expected =
        "SELECT id, b AS a, a::BIGINT AS b, DATE '2024-02-29', NULL::TEXT FROM ("
            + table.rows()
            + ")";
    Path copy = folder.resolve("copy");

    JsonNode report =
        Ran.run(words("--output", copy, "--output-format", format, "--verify")).exits(0).json();

    String actual =
        "read_parquet("
            + Folders.literal(copy.resolve("**/*.parquet"))
            + ", hive_partitioning = false)";
    assertThat(
            DeltaWriter.query("SELECT string_agg(column_name) FROM (DESCRIBE FROM " + actual + ")"))
        .isEqualTo("id,a,b,day,late");
    assertThat(DeltaWriter.query("SELECT count(*) || ' ' || sum(hash(t)) FROM " + actual + " t"))
        .isEqualTo(
            DeltaWriter.query("SELECT count(*) || ' ' || sum(hash(t)) FROM (" + expected + ") t"))
        .startsWith("1998 ");
    assertThat(report.at("/skipRatio/after").asDouble()).isGreaterThan(0.1);
    if (format.equals("iceberg")) {
      assertThat(
              Ran.run(
                      "explain",
                      "--table",
                      copy,
                      "--query",
                      "SELECT * FROM t WHERE day = '2024-03-01'")
                  .exits(0)
                  .out())
          .containsPattern("\npartition +0 ");
    }
  }

  @Test
  void aTimestampPartitionWithoutAZoneIsNotCopied() {
    table.fields(DeltaWriter.SCATTERED + ", at timestamp").partitionedBy("at").define();
    table.append(10, Folders.SCATTERED, "x", Map.of("at", "2024-01-01 00:00:00"));
    assertThat(Ran.run(words("--output", folder.resolve("copy"))).exits(2).err())
        .contains("time zone");
    assertThat(folder.resolve("copy")).doesNotExist();
  }
}
