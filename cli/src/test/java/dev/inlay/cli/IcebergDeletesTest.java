package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergDeletesTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void allKindsAreAppliedAndTheirFilesDropped(int version) {
    IcebergWriter writer = IcebergWriter.events(dir, version, "eu", "us");
    writer.deleteByPosition(row -> row.id() % 10 == 0);
    writer.deleteByPosition(row -> row.id() % 4 == 0);
    writer.deleteByEquality(List.of(writer.row(0L, null, "eu"), writer.row(0L, 37, "eu")), "score");
    // An upsert: the delete spares the row that is committed with it.
    List<Record> update = List.of(writer.row(201L, -1, "us"));
    writer
        .table
        .newRowDelta()
        .addDeletes(writer.equalityDeletes(update, "id"))
        .addRows(writer.write(update))
        .commit();
    writer.appendEvents("eu", 20);
    List<String> rows = writer.rows();

    assertThat(writer.optimize("--dry-run").get("rows").asInt()).isEqualTo(rows.size());
    JsonNode report = writer.optimize();

    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(report.get("rows").asInt()).isEqualTo(rows.size());
    assertThat(report.get("deletedRows").asInt()).isEqualTo(421 - rows.size());
    assertThat(report.at("/deleteFiles/before").asInt()).isEqualTo(6);
    assertThat(writer.table.currentSnapshot().summary())
        .containsEntry("total-delete-files", "0")
        .containsEntry("total-records", "" + rows.size());
    assertThat(writer.optimize().get("status").asText()).isEqualTo("nothing-to-do");

    Ran.run("undo", "--table", dir).exits(0);
    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(writer.tasks("main")).hasSize(6);
  }

  @Test
  void deletesAndRowIdsHoldAcrossBatchesAndRewrites() {
    IcebergWriter writer =
        new IcebergWriter(dir, 3, IcebergWriter.EVENTS, PartitionSpec.unpartitioned());
    writer.table.newFastAppend().appendFile(writer.write(writer.newEvents("eu", 50))).commit();
    writer.appendEvents("us", 70_000);
    writer.optimize("--full");
    writer.appendEvents("eu", 3000);
    writer.deleteByPosition(row -> row.id() % 9 == 0 || (row.id() > 30_000 && row.id() < 36_000));
    List<String> rows = writer.rows();

    writer.optimize("--columns", "score", "--target-file-size", "100KB");

    assertThat(writer.rows()).isEqualTo(rows).noneMatch(row -> row.endsWith("null"));
  }

  @Test
  void rowsFromBeforeAnUpgradeGetIdsThatLast() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    writer.deleteByPosition(row -> row.id() % 2 == 0);
    writer.table.updateProperties().set("format-version", "3").commit();
    List<String> rows = new ArrayList<>();

    Ran.disturbed(
            stop -> {
              writer.appendEvents("eu", 5);
              rows.addAll(writer.rows());
            },
            writer.words("--columns", "score"))
        .exits(0);

    assertThat(writer.rows()).hasSize(105).isEqualTo(rows).noneMatch(row -> row.endsWith("null"));
  }

  @Test
  void aWellLaidOutFileIsRewrittenOnlyForManyDeletes() {
    IcebergWriter writer =
        new IcebergWriter(dir, 2, IcebergWriter.EVENTS, PartitionSpec.unpartitioned());
    writer.appendEvents("eu", 20_000);
    Object[] size = {"--target-file-size", "12KB"};
    writer.optimize(size);
    writer.optimize(size);
    // One delete file names two data files, and only the first loses many rows.
    writer.deleteByPosition(row -> row.id() < 500 || row.id() == 19_999);
    List<String> rows = writer.rows();

    JsonNode report = writer.optimize(size);

    assertThat(report.at("/files/rewritten").asInt()).isEqualTo(1);
    assertThat(report.at("/deleteFiles/after").asInt()).isEqualTo(1);
    assertThat(writer.rows()).hasSize(19_499).isEqualTo(rows);
  }

  @Test
  void aPartitionWithoutLiveRowsGoes() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu", "us");
    writer.deleteByPosition(row -> row.id() < 200);
    writer.optimize();
    assertThat(writer.ids()).hasSize(200);
    assertThat(writer.tasks("main"))
        .singleElement()
        .satisfies(task -> assertThat(task.deletes()).isEmpty());
  }

  @Test
  void anEqualityDeleteHoldsAfterItsColumnIsDropped() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    writer.deleteByEquality(List.of(writer.row(0L, 37, "eu")), "score");
    List<Long> ids = writer.ids();
    writer.table.updateSchema().deleteColumn("score").commit();

    writer.optimize();

    assertThat(writer.ids()).hasSize(198).isEqualTo(ids);
  }

  @Test
  void aCopyHoldsTheLiveRowsOnly() {
    IcebergWriter writer = IcebergWriter.events(dir.resolve("table"), 3, "eu");
    writer.deleteByPosition(row -> row.id() < 30);
    writer.optimize("--output", dir.resolve("copy"));
    assertThat(
            Ran.run("scan", "--table", dir.resolve("copy"), "--json")
                .exits(0)
                .json()
                .get("rows")
                .asInt())
        .isEqualTo(170);
  }

  @Test
  void aMissingDeleteFileStopsTheRun() throws IOException {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    writer.deleteByPosition(row -> row.id() < 30);
    String lost =
        writer.tasks("main").stream()
            .flatMap(task -> task.deletes().stream())
            .findFirst()
            .orElseThrow()
            .location();
    Files.delete(Path.of(lost));

    assertThat(Ran.run(writer.words("--columns", "id")).exits(1).out()).contains(lost);

    writer.table.refresh();
    assertThat(writer.table.snapshots()).hasSize(3);
  }
}
