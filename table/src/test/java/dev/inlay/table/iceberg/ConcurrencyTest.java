package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.InlayException.Kind.OUTCOME_UNKNOWN;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static dev.inlay.table.iceberg.Rewrites.begin;
import static dev.inlay.table.iceberg.Rewrites.optimize;
import static dev.inlay.table.iceberg.Rewrites.sortAll;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Transaction;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.Replacement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrencyTest {
  @TempDir Path dir;

  private static List<Lost> optimizeWhile(Fixture fixture, Runnable meanwhile) {
    IcebergTable table = fixture.open();
    try (Transaction run = begin(table)) {
      List<Replacement> replacements = sortAll(table, run, "url");
      meanwhile.run();
      List<Lost> lost = run.commit(replacements, List.of());
      run.finish();
      return lost;
    }
  }

  @Test
  void thirtyAppendsAndAnExpiryDoNotFailIt() {
    Fixture log = Fixture.log(dir);
    List<String> rows = new ArrayList<>();
    List<Lost> lost =
        optimizeWhile(
            log,
            () -> {
              IntStream.range(0, 30).forEach(i -> log.appendLog("eu"));
              log.table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
              rows.addAll(log.rows());
            });
    assertThat(lost).isEmpty();
    assertThat(log.rows()).hasSize(34 * 20).isEqualTo(rows);
    assertThat(log.files()).filteredOn(file -> file.location().contains("sorted-")).hasSize(4);
  }

  @Test
  void outlastsAWriterThatWinsMoreRacesThanIcebergRetries() {
    Fixture log =
        Fixture.log(
            dir,
            "commit.retry.min-wait-ms",
            "1",
            "write.metadata.delete-after-commit.enabled",
            "true",
            "write.metadata.previous-versions-max",
            "1");
    AtomicInteger races = new AtomicInteger(7);
    IcebergTable table =
        FaultyHome.open(
            dir,
            commit -> {
              // Three versions on, the name that the loser wants is free again.
              for (int i = races.getAndDecrement() > 0 ? 3 : 0; i > 0; i--) {
                log.appendLog("eu");
              }
              commit.run();
            });
    assertThat(optimize(table, "url")).isEmpty();
    Fixture reader = new Fixture(dir);
    assertThat(reader.rows()).hasSize(25 * 20).doesNotHaveDuplicates();
    assertThat(reader.files()).filteredOn(file -> file.location().contains("sorted-")).hasSize(4);
    assertThat(reader.orphans()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"position", "removal", "update"})
  void aChangeToOneInputLosesOnlyItsReplacement(String change) {
    Fixture log = Fixture.regions(dir, "eu", "us", "asia");
    var victim = log.files(Expressions.equal("region", "us")).get(0);
    List<String> rows = new ArrayList<>();
    List<Lost> lost =
        optimizeWhile(
            log,
            () -> {
              switch (change) {
                case "removal" -> log.table.newDelete().deleteFile(victim).commit();
                case "update" ->
                    log.table
                        .newOverwrite()
                        .deleteFile(victim)
                        .addFile(log.write(log.row(-1L, "new", "us")))
                        .commit();
                default -> log.deleteIn(victim);
              }
              log.appendLog("eu");
              rows.addAll(log.rows());
            });

    assertThat(lost)
        .singleElement()
        .satisfies(
            one -> {
              assertThat(one.replacement().partition()).isEqualTo("region=us");
              assertThat(one.reason()).contains("another writer", "region=us");
            });
    assertThat(log.rows()).isEqualTo(rows);
    assertThat(log.files()).filteredOn(file -> file.location().contains("sorted-")).hasSize(4);
    assertThat(Fixture.tasks(log.table.newScan()))
        .filteredOn(task -> !task.deletes().isEmpty())
        .hasSize(change.equals("position") ? 1 : 0);
    assertThat(log.orphans()).isEmpty();
  }

  @Test
  void anEqualityDeleteBetweenTwoAttemptsStaysInForce() {
    Fixture log = Fixture.log(dir, "commit.retry.min-wait-ms", "1");
    var delete =
        org.apache.iceberg.FileMetadata.deleteFileBuilder(log.table.spec())
            .ofEqualityDeletes(1)
            .withPath(dir + "/data/deletes.parquet")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    AtomicBoolean raced = new AtomicBoolean();
    IcebergTable table =
        FaultyHome.open(
            dir,
            commit -> {
              if (!raced.getAndSet(true)) {
                log.table.newRowDelta().addDeletes(delete).commit();
                log.appendLog("eu");
              }
              commit.run();
            });

    assertThat(optimize(table, "url")).isEmpty();

    log.table.refresh();
    assertThat(Fixture.tasks(log.table.newScan()))
        .filteredOn(task -> task.file().location().contains("sorted-"))
        .hasSize(4)
        .allMatch(task -> task.deletes().size() == 1);
  }

  @Test
  void aRollbackBringsNoRowBack() {
    Fixture log = Fixture.log(dir);
    long earlier = log.head().parentId();
    assertThat(optimizeWhile(log, () -> log.table.manageSnapshots().rollbackTo(earlier).commit()))
        .hasSize(1);
    assertThat(log.rows()).hasSize(60);
  }

  @Test
  void anInputThatIsAppendedAgainIsNotLostTwice() {
    Fixture log = Fixture.log(dir);
    var file = log.files().get(0);
    assertFails(
            FAILED,
            () ->
                optimizeWhile(
                    log,
                    () -> {
                      log.table.newFastAppend().appendFile(file).commit();
                      log.table.rewriteManifests().clusterBy(any -> 0).commit();
                    }))
        .hasMessageContaining("from 100 rows to 80");
    assertThat(log.rows()).hasSize(100);
  }

  @Test
  void anUpgradeToRowLineageStopsTheCommit() {
    Fixture log = Fixture.log(dir);
    assertFails(
        REFUSED,
        () ->
            optimizeWhile(
                log, () -> log.table.updateProperties().set("format-version", "3").commit()));
    assertThat(log.head().operation()).isEqualTo("append");
    assertThat(log.orphans()).isEmpty();
  }

  @Test
  void aNewSchemaAndSpecDoNotFailIt() {
    Fixture log = Fixture.regions(dir, "eu", "us");
    List<String> rows = new ArrayList<>();
    Runnable evolve =
        () -> {
          log.table
              .updateSchema()
              .renameColumn("url", "page")
              .addColumn("extra", Types.IntegerType.get())
              .commit();
          log.table.updateSpec().removeField("region").commit();
          rows.addAll(log.rows());
        };
    assertThat(optimizeWhile(log, evolve)).isEmpty();
    assertThat(log.rows()).isEqualTo(rows);
    assertThat(log.files(Expressions.equal("region", "us"))).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeout", "collision", "unknown"})
  void believesTheTableRatherThanAReportedFailure(String report) {
    Fixture log = Fixture.log(dir);
    List<String> rows = log.rows();
    IcebergTable table =
        FaultyHome.open(
            dir,
            commit -> {
              commit.run();
              throw switch (report) {
                case "timeout" -> new UncheckedIOException(new IOException("timed out"));
                case "collision" -> new CommitFailedException("it exists");
                default -> new CommitStateUnknownException(new IOException("reset"));
              };
            });
    assertThat(optimize(table, "url")).isEmpty();
    assertThat(log.rows()).isEqualTo(rows);
    assertThat(log.table.snapshots()).hasSize(6);
    assertThat(table.undo().filesRestored()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void deletesNothingWhileTheOutcomeIsUnknown(boolean applied) {
    Fixture log = Fixture.log(dir);
    List<String> rows = log.rows();
    AtomicBoolean down = new AtomicBoolean();
    IcebergTable table =
        FaultyHome.open(
            dir,
            commit -> {
              if (applied) {
                commit.run();
                down.set(true);
              }
              throw new UncheckedIOException(new IOException("timed out"));
            },
            () -> down.getAndSet(false));
    assertFails(OUTCOME_UNKNOWN, () -> optimize(table, "url")).hasMessageContaining("timed out");
    assertThat(log.tree()).filteredOn(file -> file.contains("sorted-")).hasSize(4);

    begin(log.open()).close();
    assertThat(log.rows()).isEqualTo(rows);
    assertThat(log.orphans()).isEmpty();
  }
}
