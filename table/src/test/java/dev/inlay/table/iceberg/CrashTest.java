package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static dev.inlay.table.iceberg.Rewrites.begin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
  @TempDir Path dir;

  /** A run that stops just before or after its commit and waits to be killed. */
  public static void main(String[] arguments) {
    IcebergTable table =
        FaultyHome.open(
            Path.of(arguments[0]),
            commit -> {
              if (Boolean.parseBoolean(arguments[1])) {
                commit.run();
              }
              System.out.println("waiting");
              try {
                Runtime.getRuntime().halt(System.in.read());
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    Rewrites.optimize(table, "url");
  }

  private void runAndKill(Fixture log, boolean afterCommit) throws Exception {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                CrashTest.class.getName(),
                log.root.toString(),
                String.valueOf(afterCommit))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(other.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo("waiting");
      Set<String> tree = log.tree();
      assertFails(CONFLICT, () -> begin(log.open())).hasMessageContaining("Another Inlay run");
      assertFails(CONFLICT, () -> log.open().undo());
      assertThat(log.tree()).isEqualTo(tree);
    } finally {
      other.destroyForcibly().waitFor();
    }
  }

  @Test
  void theNextRunClearsWhatAKilledRunLeft() throws Exception {
    Fixture log = Fixture.log(dir);
    Set<String> before = log.tree();
    runAndKill(log, false);
    assertThat(log.orphans())
        .anyMatch(file -> file.endsWith(".parquet"))
        .anyMatch(file -> file.endsWith(".avro"));
    var inFlight = log.write(log.row(1L, "another writer's", "eu"));

    begin(log.open()).close();

    assertThat(log.orphans()).containsExactly(inFlight.location());
    assertThat(log.tree())
        .filteredOn(file -> !file.endsWith(".crc"))
        .hasSize((int) before.stream().filter(file -> !file.endsWith(".crc")).count() + 1);
  }

  @Test
  void committedFilesSurviveEvenWhenTheirSnapshotHasExpired() throws Exception {
    Fixture log = Fixture.log(dir);
    runAndKill(log, true);
    log.appendLog("eu");
    log.table.rewriteManifests().clusterBy(file -> 0).commit();
    log.table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    List<String> rows = log.rows();

    begin(log.open()).close();

    assertThat(log.rows()).hasSize(100).isEqualTo(rows);
    assertThat(log.orphans()).isEmpty();
  }

  @Test
  void aSecondRunInThisProcessIsKeptOutUnderAnyName() throws IOException {
    Fixture log = Fixture.log(dir.resolve("t"));
    Path link = Files.createSymbolicLink(dir.resolve("link"), log.root);
    try (Transaction first = begin(log.open())) {
      assertFails(CONFLICT, () -> begin(IcebergTable.open(link, 1)));
      assertThat(first.snapshot().rows()).isEqualTo(80);
    }
    assertThat(Rewrites.optimize(IcebergTable.open(link, 1), "url")).isEmpty();
  }

  @Test
  void aJournalReachesOnlyWholeLinesInsideTheTable() throws IOException {
    Fixture log = Fixture.log(dir.resolve("t"));
    Path outside = Files.writeString(dir.resolve("outside.parquet"), "");
    Path torn = Files.writeString(log.root.resolve("data/torn"), "");
    Path left = Files.writeString(log.root.resolve("data/left.parquet"), "");
    Path journal = log.root.resolve("metadata/.inlay-run");
    Files.writeString(journal, "inlay-journal 2\n\n" + left + "\n");
    assertFails(REFUSED, () -> begin(log.open())).hasMessageContaining("newer Inlay");

    Files.writeString(log.root.resolve("metadata/version-hint.text"), "4");
    Files.writeString(
        journal,
        String.join(
            "\n",
            "inlay-journal 1",
            "",
            left.toString(),
            outside.toString(),
            log.root + "/../outside.parquet",
            torn.toString()));
    begin(log.open()).close();

    assertThat(left).doesNotExist();
    assertThat(outside).exists();
    assertThat(torn).exists();
    assertThat(log.root.resolve("metadata/version-hint.text")).hasContent("5");
  }
}
