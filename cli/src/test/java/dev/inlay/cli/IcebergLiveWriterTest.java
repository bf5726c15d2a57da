package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergLiveWriterTest {
  @TempDir Path dir;

  /** Runs with a change between plan and commit, and checks that the commit changes no row. */
  private static JsonNode optimizeWhile(IcebergWriter writer, int exitCode, Runnable change) {
    List<String> rows = new ArrayList<>();
    Ran ran =
        Ran.disturbed(
            stop -> {
              if (rows.isEmpty()) {
                change.run();
                rows.addAll(writer.rows());
              }
            },
            writer.words("--columns", "score", "--full"));
    assertThat(writer.rows()).isEqualTo(rows);
    return ran.exits(exitCode).json();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void anEqualityDeleteAndThenAnAppendBringNoRowBack(int version) {
    IcebergWriter writer = IcebergWriter.events(dir, version, "eu");
    optimizeWhile(
        writer,
        0,
        () -> {
          writer.deleteByEquality(List.of(writer.row(5L, 0, "eu")), "id");
          writer.appendEvents("eu", 10);
        });
    assertThat(writer.ids()).hasSize(209).doesNotContain(5L);
    assertThat(Ran.run("undo", "--table", dir).exits(0).out()).contains("2 files");
    assertThat(writer.ids()).hasSize(209);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aDeleteByPositionCostsOnlyItsGroup(int version) {
    IcebergWriter writer = IcebergWriter.events(dir, version, "eu", "us");
    writer.deleteByPosition(row -> row.id() % 50 == 0);
    JsonNode report = optimizeWhile(writer, 3, () -> writer.deleteByPosition(row -> row.id() == 7));
    assertThat(report.at("/files/rewritten").asInt()).isEqualTo(2);
  }

  @Test
  void positionDeletesInNewFilesCostNothing() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    optimizeWhile(
        writer,
        0,
        () -> {
          writer.appendEvents("eu", 5);
          writer.appendEvents("eu", 5);
          writer.deleteByPosition(row -> row.id() > 202);
        });
  }

  @Test
  void aDeleteThatIsRolledBackIsNotApplied() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    long before = writer.table.currentSnapshot().snapshotId();
    writer.deleteByEquality(List.of(writer.row(5L, 0, "eu")), "id");
    optimizeWhile(writer, 3, () -> writer.table.manageSnapshots().rollbackTo(before).commit());
    assertThat(writer.ids()).hasSize(200);
  }

  @Test
  void aLateDeleteByADroppedColumnIsAConflict() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    var late = writer.equalityDeletes(List.of(writer.row(0L, 37, "eu")), "score");
    writer.table.updateSchema().deleteColumn("score").commit();
    AtomicBoolean sent = new AtomicBoolean();

    Ran.disturbed(
            stop -> {
              if (!sent.getAndSet(true)) {
                writer.table.newRowDelta().addDeletes(late).commit();
              }
            },
            writer.words("--columns", "id"))
        .exits(3);

    writer.optimize();
    assertThat(writer.ids()).hasSize(198);
  }

  @Test
  void undoKeepsALaterDelete() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    writer.optimize();
    writer.deleteByPosition(row -> row.id() == 7);
    Ran.run("undo", "--table", dir).exits(2);
    assertThat(writer.ids()).hasSize(199);
  }

  /**
   * Each of the 50 runs meets commits as it starts to scan, to plan, to rewrite and to finish. The
   * writer acts at those moments rather than from a thread, so that a seed always gives the same
   * order.
   */
  @ParameterizedTest
  @CsvSource({"1,2,false", "2,3,false", "3,2,false", "4,2,true", "5,3,true"})
  void theTableAlwaysEqualsItsModel(long seed, int version, boolean byPosition) {
    Random random = new Random(seed);
    IcebergWriter writer =
        seed == 1
            ? IcebergWriter.events(dir, version, "eu")
            : IcebergWriter.events(dir, version, "eu", "us");
    Map<Long, Record> model = new TreeMap<>();
    writer
        .ids()
        .forEach(
            id ->
                model.put(
                    id,
                    writer.row(
                        id, id % 7 == 0 ? null : (int) (id * 37 % 101), id < 200 ? "eu" : "us")));
    for (int run = 0; run < 10; run++) {
      Ran ran =
          Ran.run(
              dev.inlay.cli.report.Screen.PLAIN,
              (text, stop) -> {
                if (text.matches("(?s)(Scanning|Planning|Rewriting|Finishing).*")) {
                  change(writer, model, random, byPosition);
                }
              },
              writer.words("--columns", "score,id", "--full"));

      assertThat(ran.exitCode()).as(ran.out()).isIn(byPosition ? List.of(0, 3) : List.of(0));
      assertThat(writer.rows().stream().map(row -> List.of(row.split("\\|", -1)).subList(0, 3)))
          .containsExactlyInAnyOrderElementsOf(
              model.values().stream()
                  .map(
                      row ->
                          IntStream.range(0, 3)
                              .mapToObj(at -> String.valueOf(row.get(at)))
                              .toList())
                  .toList());
    }
  }

  private static void change(
      IcebergWriter writer, Map<Long, Record> model, Random random, boolean byPosition) {
    Record victim = List.copyOf(model.values()).get(random.nextInt(model.size()));
    long id = (Long) victim.getField("id");
    switch (random.nextInt(byPosition ? 4 : 3)) {
      case 0 -> {
        List<Record> rows = writer.newEvents((String) victim.getField("region"), 5);
        writer.append(rows);
        rows.forEach(row -> model.put((Long) row.getField("id"), row));
      }
      case 1 -> {
        writer.deleteByEquality(List.of(victim), "id");
        model.remove(id);
      }
      case 2 -> {
        List<Record> update = List.of(victim.copy("score", random.nextInt(100)));
        writer
            .table
            .newRowDelta()
            .addDeletes(writer.equalityDeletes(update, "id"))
            .addRows(writer.write(update))
            .commit();
        model.put(id, update.get(0));
      }
      default ->
          writer.deleteByPosition(row -> row.id() == id).forEach(row -> model.remove(row.id()));
    }
  }
}
