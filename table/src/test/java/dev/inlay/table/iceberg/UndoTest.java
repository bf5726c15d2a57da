package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static dev.inlay.table.iceberg.Rewrites.begin;
import static dev.inlay.table.iceberg.Rewrites.optimize;
import static dev.inlay.table.iceberg.Rewrites.sortAll;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoTest {
  @TempDir Path dir;
  private Fixture log;

  @BeforeEach
  void createTable() {
    log = Fixture.regions(dir, "eu", "us");
  }

  private void optimizeInTwoCommits(Runnable beforeFirst, Runnable between) {
    IcebergTable table = log.open();
    try (Transaction run = begin(table)) {
      var replacements = sortAll(table, run, "url");
      beforeFirst.run();
      run.commit(replacements.subList(0, 1), List.of());
      between.run();
      run.commit(replacements.subList(1, 2), List.of());
      run.finish();
    }
  }

  private void assertRefused(IcebergTable table, String reason) {
    assertFails(REFUSED, table::undo).hasMessageContaining(reason);
    assertThat(log.files()).anyMatch(file -> file.location().contains("sorted-"));
  }

  @Test
  void takesRunsBackOneByOneAndKeepsAnAppendMadeBeforeTheFirstCommit() {
    optimizeInTwoCommits(() -> log.appendLog("asia"), () -> {});
    var first = log.head();
    optimize(log.open(), "id");

    log.open().undo();
    assertThat(log.head().snapshotId()).isEqualTo(first.snapshotId());
    assertThat(log.open().undo())
        .isEqualTo(new Table.Undone(first.summary().get("inlay.run-id"), 4, 4));
    assertThat(log.rows()).hasSize(100);
    assertThat(log.files()).noneMatch(file -> file.location().contains("sorted-"));
    assertFails(REFUSED, log.open()::undo).hasMessageContaining("nothing to undo");
  }

  @Test
  void keepsALaterCommit() {
    optimize(log.open(), "url");
    log.appendLog("eu");
    assertRefused(log.open(), "another writer");
  }

  @Test
  void keepsACommitBetweenTwoOfTheRuns() {
    optimizeInTwoCommits(() -> {}, () -> log.appendLog("eu"));
    assertRefused(log.open(), "another writer");
  }

  @Test
  void keepsACommitThatRacesWithIt() {
    optimize(log.open(), "url");
    assertRefused(
        FaultyHome.open(
            dir,
            commit -> {
              log.appendLog("eu");
              commit.run();
            }),
        "another writer");
    assertThat(log.rows()).hasSize(100);
  }

  @Test
  void needsTheOldSnapshot() {
    long before = log.head().snapshotId();
    optimize(log.open(), "url");
    log.table.refresh();
    log.table.expireSnapshots().expireSnapshotId(before).commit();
    assertRefused(log.open(), "expired");
  }

  @Test
  void needsTheOldFiles() throws IOException {
    String input = log.files().get(0).location();
    optimize(log.open(), "url");
    Files.delete(Path.of(input));
    assertRefused(log.open(), input);
  }
}
