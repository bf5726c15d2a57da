package dev.inlay.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.DeltaWriter;
import dev.inlay.cli.Folders;
import dev.inlay.cli.IcebergWriter;
import dev.inlay.cli.Ran;
import dev.inlay.cli.remote.Server;
import dev.inlay.cli.remote.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SparkSubmitIT {
  @TempDir Path folder;

  @Test
  void aFolderSurvivesTheDeathOfAnExecutor() throws Exception {
    Path table = folder.resolve("tablé");
    String columns = Folders.SCATTERED + ", [{'s': 'v' || i % 90}, NULL] AS items";
    Folders.write(table.resolve("day=1"), 30_000, columns);
    Folders.write(table.resolve("day=2"), 10_000, columns);
    String rows = Folders.fingerprint(table);

    JsonNode report = runBothWays(new Submission(folder), "a,b", "200kB", "--table", table);

    assertThat(Folders.fingerprint(table)).isEqualTo(rows);
    assertThat(dataFiles(table)).hasSize(report.at("/files/after").asInt());
  }

  @Test
  void anIcebergTableKeepsItsDeletesAndLineage() throws Exception {
    Path root = folder.resolve("iceberg");
    IcebergWriter writer = IcebergWriter.events(root, 3, "east");
    writer.appendEvents("east", 20_000);
    writer.appendEvents("east", 20_000);
    writer.deleteByPosition(row -> row.id() % 5 == 0);
    writer.deleteByEquality(List.of(writer.row(3L, null, "east")), "id");
    writer.table.updateSchema().updateColumn("score", Types.LongType.get()).commit();
    List<String> rows = writer.rows();

    JsonNode report = runBothWays(new Submission(folder), "score,id", "30kB", "--table", root);

    assertThat(writer.rows()).isEqualTo(rows);
    // The local run's files stay for time travel.
    assertThat(dataFiles(root))
        .filteredOn(name -> name.contains("inlay-"))
        .hasSize(2 * report.at("/files/after").asInt());
  }

  @Test
  void aCatalogsTableOnS3IsRewrittenAndNoLogHoldsACredential() throws Exception {
    try (Server minio = Server.minio(Files.createDirectory(folder.resolve("minio")));
        Warehouse warehouse =
            new Warehouse(folder, "s3://bucket/lake", Server.s3Settings(minio.port()))) {
      Map<String, String> settings = Server.s3Settings(minio.port());
      settings.put("uri", warehouse.sqliteUri());
      // Spark's own redaction would hide a leak that other credentials than these would suffer.
      Submission submission = new Submission(folder).with("redaction.regex=nothing-at-all");

      JsonNode report =
          runBothWays(
              submission,
              "a,b",
              "60kB",
              Stream.of(Warehouse.words("scan", settings)).skip(1).toArray());

      warehouse.assertWhole();
      assertThat(warehouse.storedFiles()).hasSize(4 + 2 * report.at("/files/after").asInt());
      assertThat(submission.logs()).contains("sun.java.command").doesNotContain(Server.SECRET);
    }
  }

  @Test
  void aDeltaTableKeepsItsDeletionVectors() throws Exception {
    DeltaWriter table = new DeltaWriter(folder.resolve("a b%20:t"), DeltaWriter.SCATTERED);
    table.define().append(20_000, Folders.SCATTERED).append(20_000, Folders.SCATTERED);
    table.delete(table.files().get(0), 0, 7, 19_999);
    String rows = table.fingerprint();

    runBothWays(new Submission(folder), "a,b", "60kB", "--table", table.root);

    assertThat(table.fingerprint()).isEqualTo(rows).startsWith("39997 ");
    assertThat(table.strays()).isEmpty();
  }

  @Test
  void aTasksFailureIsToldInInlaysWordsAndSparesTheNextTable() throws Exception {
    Path damaged = Folders.scattered(folder.resolve("damaged")).resolve("part-2.parquet");
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 4, 40, (byte) -1);
    Files.write(damaged, bytes);
    Path sound = Folders.scattered(folder.resolve("sound"));
    String rows = Folders.fingerprint(sound);
    Path options =
        Files.write(
            folder.resolve("options.yaml"),
            List.of(
                "columns: a,b",
                "target-file-size: 60kB",
                "tables:",
                "- " + damaged.getParent(),
                "- " + sound));

    Ran ran =
        new Submission(folder).with("master=local[2]").run("--options-file", options, "--json");

    assertThat(ran.exitCode()).as(ran.err()).isEqualTo(1);
    assertThat(ran.err()).contains("Lost task");
    assertThat(ran.json().at("/tables/0/result/message").asText())
        .startsWith("Cannot read " + damaged.toRealPath());
    assertThat(dataFiles(damaged.getParent())).hasSize(4);
    assertThat(ran.json().at("/tables/1/result/status").asText()).isEqualTo("optimized");
    assertThat(Folders.fingerprint(sound)).isEqualTo(rows);
  }

  /** Runs on this machine, takes that back, and expects the same of Spark despite a kill. */
  private static JsonNode runBothWays(Submission spark, String keys, String size, Object... table)
      throws Exception {
    Object[] words =
        Stream.concat(
                Stream.of(
                    "--columns", keys, "--target-file-size", size, "--full", "--verify", "--json"),
                Stream.of(table))
            .toArray();
    JsonNode local = Ran.run(words).exits(0).json();
    Ran.run(Stream.concat(Stream.of("undo"), Stream.of(table)).toArray()).exits(0);

    Ran ran = spark.killingAnExecutor().run(words);

    assertThat(ran.exitCode()).as(ran.err()).isZero();
    JsonNode report = ran.json();
    assertThat(report.get("status").asText()).isEqualTo("optimized");
    assertThat(report.at("/files/after").asInt()).isGreaterThan(3);
    assertThat(report.get("files")).isEqualTo(local.get("files"));
    assertThat(report.at("/skipRatio/after").asDouble())
        .isGreaterThan(0.2)
        .isCloseTo(local.at("/skipRatio/after").asDouble(), within(0.02));
    assertThat(spark.logs())
        .contains("ExecutorLostFailure", "\"Executor ID\":\"0\"", "\"Executor ID\":\"1\"");
    return report;
  }

  private static List<String> dataFiles(Path folder) throws IOException {
    return Folders.entries(folder).stream().filter(name -> name.endsWith(".parquet")).toList();
  }
}
