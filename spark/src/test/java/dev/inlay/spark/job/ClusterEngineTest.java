package dev.inlay.spark.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.DeltaWriter;
import dev.inlay.cli.Folders;
import dev.inlay.cli.IcebergWriter;
import dev.inlay.cli.Ran;
import dev.inlay.spark.bridge.TaskFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterEngineTest {
  private static final String COLUMNS =
      Folders.SCATTERED
          + ", 'name ' || hash(i) % 500 AS name, ['x', 'y', 'z'][1 + i % 3] AS kind, CASE WHEN i % 7 > 0 THEN [{'n': i, 's': 'v' || i % 9}, NULL] END AS items";

  @TempDir Path directory;
  private Path table;
  private String rows;
  private FakeCluster cluster;

  @BeforeEach
  void writeTable() throws IOException {
    table = Folders.write(directory.resolve("table"), 20_000, COLUMNS);
    rows = Folders.fingerprint(table);
    cluster = new FakeCluster(directory);
  }

  private Object[] words(Object... more) {
    return Stream.concat(
            Stream.of(
                "--table", table, "--columns", "a,name", "--target-file-size", "200kB", "--json"),
            Stream.of(more))
        .toArray();
  }

  private static List<String> dataFiles(Path folder) throws IOException {
    return Folders.entries(folder).stream().filter(name -> name.endsWith(".parquet")).toList();
  }

  private void assertUntouched() throws IOException {
    assertThat(dataFiles(directory)).hasSize(4);
    assertThat(Folders.fingerprint(table)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({"zorder, 4096", "zorder, 2", "sort, 4096"})
  void aFolderGetsTheLocalLayoutAndKeepsNoLosingAttempt(String strategy, int buckets)
      throws IOException {
    JsonNode local =
        Ran.run(words("--strategy", strategy, "--output", directory.resolve("local")))
            .exits(0)
            .json();
    Path copy = directory.resolve("copy");
    cluster.maxBuckets = buckets;

    JsonNode report =
        cluster.submit(words("--strategy", strategy, "--output", copy, "--verify")).exits(0).json();

    assertThat(Folders.fingerprint(copy)).isEqualTo(rows);
    assertThat(report.get("skipRatio")).isEqualTo(local.get("skipRatio"));
    assertThat(dataFiles(copy)).hasSizeGreaterThan(2).hasSize(local.at("/files/after").asInt());
  }

  @Test
  void theNextRunKnowsTheFilesOfLaterAttemptsAndAStragglerWritesNothing() throws IOException {
    cluster.submit(words()).exits(0);
    List<String> files = dataFiles(directory);
    assertThat(files).anyMatch(name -> name.endsWith("-2.parquet"));

    assertThatThrownBy(cluster.straggler::run).isInstanceOf(TaskFailure.class);

    assertThat(dataFiles(directory)).isEqualTo(files);
    assertThat(Folders.fingerprint(table)).isEqualTo(rows);
    assertThat(Ran.run(words()).exits(0).json().get("status").asText()).isEqualTo("nothing-to-do");
  }

  @Test
  void anAttemptCannotBringADiscardedFileBack() throws IOException {
    cluster.onAnswer =
        () -> {
          try {
            for (String name : dataFiles(directory)) {
              if (name.contains("/inlay-")) {
                Files.delete(directory.resolve(name));
              }
            }
          } catch (IOException e) {
            throw new AssertionError(e);
          }
        };
    assertThat(cluster.submit(words()).exits(2).err()).contains("An executor does not see");
    assertUntouched();
  }

  @Test
  void aPartitioningIsApplied() throws IOException {
    Ran.run(
            words(
                "--partition-by", "kind,truncate(50000,b)", "--output", directory.resolve("local")))
        .exits(0);
    cluster
        .submit(
            words(
                "--partition-by", "kind,truncate(50000,b)", "--output", directory.resolve("copy")))
        .exits(0);
    assertThat(Folders.fingerprint(directory.resolve("copy")))
        .isEqualTo(Folders.fingerprint(directory.resolve("local")));
  }

  @Test
  void icebergKeepsDeletesDefaultsAndLineageInEveryPartition() throws IOException {
    Path root = directory.resolve("iceberg");
    IcebergWriter writer = IcebergWriter.events(root, 3, "east", "west", "north");
    writer.deleteByPosition(row -> row.id() % 5 == 0);
    writer.deleteByEquality(List.of(writer.row(3L, null, "east")), "id");
    writer
        .table
        .updateSchema()
        .updateColumn("score", Types.LongType.get())
        .addColumn("note", Types.StringType.get(), Expressions.lit("none"))
        .commit();
    List<String> before = writer.rows();

    JsonNode report =
        cluster
            .submit("--table", root, "--columns", "score,id", "--full", "--verify", "--json")
            .exits(0)
            .json();

    assertThat(writer.rows()).isEqualTo(before).hasSize(479);
    assertThat(report.at("/files/rewritten").asInt()).isEqualTo(6);
    assertThat(dataFiles(root))
        .filteredOn(name -> name.contains("inlay-"))
        .hasSize(report.at("/files/after").asInt());
  }

  @Test
  void aDeltaTableKeepsItsDeletionVectorsAndNoLosingAttempt() throws IOException {
    DeltaWriter delta = new DeltaWriter(directory.resolve("delta"), DeltaWriter.SCATTERED);
    delta.define().append(3000, Folders.SCATTERED).append(3000, Folders.SCATTERED);
    delta.delete(delta.files().get(0), 0, 7, 2999);
    String before = delta.fingerprint();

    cluster
        .submit("--table", delta.root, "--columns", "a,b", "--target-file-size", "16kB")
        .exits(0);

    assertThat(delta.fingerprint()).isEqualTo(before);
    assertThat(delta.files()).hasSizeGreaterThan(2);
    assertThat(delta.strays()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "lost, 4096, not each written once",
    "doubled, 4096, not each written once",
    "doubled, 2, not each written once",
    "damaged, 4096, damaged on their way"
  })
  void aFaultOfTheShuffleIsNotCommitted(String fault, int buckets, String message)
      throws IOException {
    cluster.maxBuckets = buckets;
    cluster.onDelivery =
        parcels -> {
          switch (fault) {
            case "lost" -> parcels.remove(0);
            case "doubled" -> parcels.add(parcels.get(0));
            default -> parcels.get(0)[100] ^= 1;
          }
        };
    assertThat(cluster.submit(words()).exits(1).json().get("message").asText()).contains(message);
    assertUntouched();
  }

  @Test
  void aPathThatExecutorsDoNotSeeIsRefused() throws IOException {
    Path away = directory.resolve("away");
    cluster.aroundJob =
        job ->
            () -> {
              assertThat(table.toFile().renameTo(away.toFile())).isTrue();
              try {
                return job.get();
              } finally {
                assertThat(away.toFile().renameTo(table.toFile())).isTrue();
              }
            };
    assertThat(cluster.submit(words()).exits(2).json().get("message").asText())
        .contains("An executor does not see " + table.toRealPath(), "mounted at the same path");
    assertUntouched();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInputThatChangesIsAConflict(boolean removed) throws IOException {
    AtomicBoolean done = new AtomicBoolean();
    File input = table.resolve("part-1.parquet").toFile();
    cluster.aroundJob =
        job -> {
          assertThat(
                  done.getAndSet(true) || (removed ? input.delete() : input.setLastModified(1000)))
              .isTrue();
          return job;
        };
    cluster.submit(words()).exits(3);
    assertThat(dataFiles(directory)).hasSize(removed ? 3 : 4);
  }

  @Test
  void aStoppedRunClearsItsFiles() throws IOException {
    cluster.onDelivery = parcels -> cluster.stop.request(143);
    cluster.submit(words()).exits(143);
    assertUntouched();
  }

  @Test
  void aDryRunSaysWhatTheClusterNeeds() {
    assertThat(
            cluster
                .submit("--table", table, "--columns", "a,b", "--dry-run", "--full")
                .exits(0)
                .out())
        .contains("--driver-memory", "shuffle disk", "spark-submit inlay-spark.jar --table");
  }

  @Test
  void tasksWithTooLittleMemoryAreRefused() throws IOException {
    cluster.taskBytes = 10 << 20;
    assertThat(cluster.submit(words()).exits(2).err()).contains("--executor-memory");
    assertUntouched();
  }
}
