package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static dev.inlay.table.iceberg.Rewrites.begin;
import static dev.inlay.table.iceberg.Rewrites.optimize;
import static dev.inlay.table.iceberg.Rewrites.sortAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.DataFile;
import dev.inlay.table.Transaction;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.WrittenFile;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void keepsRowsAndHistoryAndPrunesOnALongPrefix(String version) throws IOException {
    Fixture log = Fixture.log(dir, "format-version", version);
    List<String> rows = log.rows();
    long before = log.head().snapshotId();
    Expression filter = Expressions.equal("url", Fixture.SITE + 17);
    assertThat(log.files(filter)).hasSize(4);

    assertThat(optimize(log.open(), "url")).isEmpty();

    Fixture reader = new Fixture(dir);
    assertThat(reader.rows()).isEqualTo(rows);
    assertThat(reader.files(filter)).hasSize(1);
    assertThat(reader.rows(reader.table.newScan().useSnapshot(before))).isEqualTo(rows);
    assertThat(reader.head().operation()).isEqualTo("replace");
    assertThat(reader.head().summary())
        .containsKey("inlay.run-id")
        .containsEntry("total-records", "80");
    assertThat(reader.head().allManifests(reader.table.io())).hasSize(1);
    assertThat(reader.orphans()).isEmpty();
    assertThat(dir.resolve("metadata/version-hint.text")).hasContent("7");
    assertThat(dir.resolve("metadata/.version-hint.text.crc")).doesNotExist();
    log.appendLog("eu");
    assertThat(log.open().scan(column -> false).rows()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "file:", "file://"})
  void takesLocationsLiterally(String scheme) {
    Path root = dir.resolve("my table%20é");
    Fixture log = new Fixture(root, scheme + root, Fixture.LOG, Fixture.BY_REGION);
    List<String> regions =
        Arrays.asList(
            "a/b", "a%2Fb", "a b", "12:00", "null", null, "", "__HIVE_DEFAULT_PARTITION__");
    regions.forEach(log::appendLog);
    List<String> rows = log.rows();
    Set<String> folders = folders(log);

    optimize(log.open(), "url");

    assertThat(log.rows()).isEqualTo(rows);
    assertThat(folders(log)).isEqualTo(folders);
    assertThat(log.files()).allMatch(file -> file.location().contains("sorted-"));
    assertThat(log.files())
        .extracting(file -> file.partition().get(0, String.class))
        .containsExactlyInAnyOrderElementsOf(regions);
  }

  private static Set<String> folders(Fixture fixture) {
    return fixture.files().stream()
        .map(file -> file.location().replaceAll("^file:(//)?|[^/]*$", ""))
        .collect(Collectors.toSet());
  }

  @Test
  void followsTheTablesStorageSettings() {
    Path data = dir.resolve("elsewhere");
    Fixture log =
        Fixture.log(
            dir.resolve("t"),
            "write.data.path",
            data.toString(),
            "write.object-storage.enabled",
            "true",
            "write.metadata.compression-codec",
            "gzip",
            "write.metadata.delete-after-commit.enabled",
            "true",
            "write.metadata.previous-versions-max",
            "1");
    List<String> rows = log.rows();

    optimize(log.open(), "url");

    Fixture reader = new Fixture(log.root);
    assertThat(reader.rows()).isEqualTo(rows);
    assertThat(reader.files())
        .allMatch(
            file ->
                file.location().matches(Pattern.quote(data.toString()) + "/[01]{4}/.*/sorted-.*"));
    assertThat(log.tree())
        .filteredOn(file -> file.contains("metadata.json"))
        .map(file -> Path.of(file).getFileName().toString())
        .containsExactly("v6.gz.metadata.json", "v7.gz.metadata.json");
  }

  @Test
  void aDroppedPartitionFieldOfFormatOneIsNoPartition() {
    Fixture log = new Fixture(dir, Fixture.LOG, Fixture.BY_REGION, "format-version", "1");
    log.table.updateSpec().removeField("region").commit();
    log.appendLog("eu");
    log.appendLog("us");
    List<String> rows = log.rows();
    assertThat(log.open().scan(column -> false).files())
        .extracting(DataFile::partition)
        .containsOnly("");

    assertThat(optimize(log.open(), "url")).isEmpty();

    assertThat(log.rows()).isEqualTo(rows);
    assertThat(log.head().allManifests(log.table.io())).hasSize(1);
  }

  @Test
  void aRunWithoutCommitsLeavesNothing() {
    Fixture log = Fixture.log(dir);
    Set<String> tree = log.tree();
    IcebergTable table = log.open();
    try (Transaction run = begin(table)) {
      WrittenFile output = sortAll(table, run, "url").get(0).outputs().get(0);
      run.discard(output.file());
      assertThat(Path.of(output.file().path())).doesNotExist();
      assertThat(run.commit(List.of(), List.of())).isEmpty();
      run.finish();
    }
    assertThat(log.tree()).isEqualTo(tree);
  }

  @Test
  void stopsAtMissingRowsOrDamagedOutputs() throws IOException {
    Fixture log = Fixture.log(dir);
    Set<String> tree = log.tree();
    IcebergTable table = log.open();
    try (Transaction run = begin(table)) {
      Replacement whole = sortAll(table, run, "url").get(0);
      Replacement partial = new Replacement("", whole.inputs(), whole.outputs().subList(0, 3));
      assertFails(FAILED, () -> run.commit(List.of(partial), List.of()))
          .hasMessageContaining("60 rows instead of 80");

      Path output = Path.of(whole.outputs().get(2).file().path());
      Files.writeString(output, "PAR1");
      assertFails(FAILED, () -> run.commit(List.of(whole), List.of()))
          .hasMessageContaining(output.toString());
    }
    assertThat(log.tree()).isEqualTo(tree);
  }

  @Test
  void neverDeletesACommittedFile() {
    Fixture log = Fixture.log(dir);
    List<String> rows = log.rows();
    IcebergTable table = log.open();
    try (Transaction run = begin(table)) {
      List<Replacement> replacements = sortAll(table, run, "url");
      run.commit(replacements, List.of());
      run.discard(replacements.get(0).outputs().get(0).file());
      assertThat(run.commit(replacements, List.of())).hasSize(1);
    }
    assertThat(log.rows()).isEqualTo(rows);
  }

  @Test
  void aVersionIsNeverOverwritten() throws IOException {
    Path theirs = Files.writeString(dir.resolve("v2.metadata.json"), "theirs");
    Path ours = Files.writeString(dir.resolve("draft"), "ours");
    assertThatThrownBy(() -> MetadataFolder.publish(ours, theirs))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(theirs).hasContent("theirs");
  }
}
