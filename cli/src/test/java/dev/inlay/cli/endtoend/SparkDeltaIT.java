package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Delta on Spark writes a table, Inlay rewrites it, and Spark must see no difference. */
@Tag("slow")
class SparkDeltaIT {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void start() {
    table = folder.resolve("t");
  }

  /** Returns the last statement's rows. An @ stands for the table. */
  private List<String> sql(String... statements) throws IOException {
    JsonNode answer = null;
    for (String statement : statements) {
      answer = Spark.deltaSql(statement.replace("@", "delta.`" + table + "`"));
    }
    return Child.texts(answer.get("rows"));
  }

  private List<String> rows(String columns, String rest) throws IOException {
    return sql("SELECT to_json(struct(" + columns + ")) FROM @ " + rest).stream().sorted().toList();
  }

  private Ran optimize(String keys, Object... more) {
    return Ran.run(
        Stream.concat(
                Stream.of(
                    "--table",
                    table,
                    "--columns",
                    keys,
                    "--target-file-size",
                    "8kB",
                    "--full",
                    "--verify",
                    "--json"),
                Stream.of(more))
            .toArray());
  }

  private long version() throws IOException {
    return Folders.entries(table.resolve("_delta_log")).stream()
            .filter(name -> name.matches("\\d+\\.json"))
            .count()
        - 1;
  }

  private void assertSparkCheckpointsAndVacuums() throws IOException {
    long last = version();
    assertThat(Folders.entries(table.resolve("_delta_log")))
        .anyMatch(name -> name.matches("0*" + last + "\\.checkpoint.*"));
    List<String> rows = rows("*", "");
    List<Path> files = Trees.parquetFiles(table);
    sql("VACUUM @ RETAIN 0 HOURS");
    assertThat(files).anyMatch(Files::notExists);
    assertThat(table.resolve("_inlay/layout")).exists();
    assertThat(rows("*", "")).isEqualTo(rows);
  }

  @Test
  void aPartitionedTableWithDefaultFeaturesAndAStream() throws IOException {
    String select =
        """
        SELECT id, CASE id %% 3 WHEN 0 THEN 'a/b c:%%' WHEN 1 THEN 'é' END AS p,
          timestamp_micros(1700000000000000 + hash(id) * 1001L) AS ts, pmod(hash(-id), 1000) AS n,
          IF(id %% 500 = 0, double('NaN'), id / 7) AS x, CAST(id / 3 AS DECIMAL(30, 4)) AS d, CAST(id %% 100 AS BYTE) AS tiny,
          named_struct('at', timestamp_seconds(-id * 10000000), 'ok', id %% 2 = 0) AS s,
          array(timestamp_millis(id), NULL) AS l, map('k', encode(string(id), 'UTF-8')) AS m
        FROM range(%d, %d, 1, 2)
        """;
    sql(
        "CREATE TABLE @ USING delta PARTITIONED BY (p) TBLPROPERTIES ('delta.appendOnly' = 'true', 'delta.checkpointInterval' = '1') AS "
            + select.formatted(0, 3000),
        "ALTER TABLE @ ADD CONSTRAINT positive CHECK (id >= 0)");
    String stream = "STREAM " + table + " " + folder.resolve("progress");
    assertThat(sql(stream)).containsExactly("3000");
    List<String> before = rows("*", "");
    String filter =
        "WHERE (ts BETWEEN timestamp_seconds(1700000000) AND timestamp_seconds(1700100000) AND n < 100)";
    List<String> narrow = rows("id", filter);

    assertThat(optimize("ts,n").exits(0).json().at("/skipRatio/after").asDouble())
        .isGreaterThan(0.3);

    assertThat(rows("*", "")).isEqualTo(before);
    assertThat(rows("*", "VERSION AS OF 1")).isEqualTo(before);
    assertThat(rows("id", filter)).isEqualTo(narrow).isNotEmpty();
    assertThat(rows("id", "WHERE x > 1e9")).hasSize(6);
    long read =
        Spark.deltaSql("SELECT id FROM delta.`" + table + "` " + filter)
            .at("/scan/numFiles")
            .asLong();
    long live =
        Trees.parquetFiles(table).stream()
            .filter(file -> file.toString().contains("inlay-"))
            .count();
    assertThat(read).isBetween(1L, live / 2);
    sql("INSERT INTO @ " + select.formatted(3000, 3010));
    assertSparkCheckpointsAndVacuums();
    assertThat(sql(stream)).containsExactly("10");

    optimize("ts,n").exits(0);
    assertThat(rows("*", "WHERE id < 3000")).isEqualTo(before);
  }

  @Test
  void mappingByNameVectorsChangeFeedTimestampsAndRowTracking() throws IOException {
    sql(
        """
        CREATE TABLE @ USING delta PARTITIONED BY (p) TBLPROPERTIES ('delta.columnMapping.mode' = 'name',
          'delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true',
          'delta.enableInCommitTimestamps' = 'true', 'delta.enableTypeWidening' = 'true', 'delta.checkpointPolicy' = 'v2',
          'delta.checkpointInterval' = '5') AS
        SELECT id, id % 2 AS p, pmod(hash(id), 1000) AS n, 'u' || hash(-id) AS url, 'old' AS note, CAST(id AS INT) AS w
        FROM range(0, 3000, 1, 2)
        """,
        "DELETE FROM @ WHERE id % 10 = 3",
        "ALTER TABLE @ RENAME COLUMN url TO page",
        "ALTER TABLE @ DROP COLUMN note",
        "ALTER TABLE @ ADD COLUMN note ARRAY<STRING>",
        "ALTER TABLE @ ALTER COLUMN n TYPE BIGINT",
        "ALTER TABLE @ SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')",
        "UPDATE @ SET note = array('new'), n = n + 10000000000 WHERE id % 9 = 0");
    String tracked = "*, _metadata.row_id, _metadata.row_commit_version";
    List<String> before = rows(tracked, "");

    Path copy = folder.resolve("copy");
    optimize("n,page", "--output", copy).exits(0);
    assertThat(sql("SELECT to_json(struct(*)) FROM parquet.`" + copy + "`").stream().sorted())
        .containsExactlyElementsOf(rows("*", ""));

    optimize("n,page").exits(0);
    Ran.run("undo", "--table", table).exits(0);
    assertThat(rows(tracked, "")).isEqualTo(before);
    optimize("n,page").exits(0);
    optimize("id").exits(0);

    assertThat(version()).isEqualTo(11);
    assertThat(rows(tracked, "")).isEqualTo(before);
    assertThat(rows("*", "VERSION AS OF 0")).hasSize(3000);
    sql("ALTER TABLE @ SET TBLPROPERTIES ('delta.checkpointInterval' = '1')");
    sql("UPDATE @ SET w = -1 WHERE id = 4");
    assertThat(sql("SELECT _change_type, id FROM table_changes('@', 8) ORDER BY 1"))
        .containsExactly("update_postimage 4", "update_preimage 4");
    assertSparkCheckpointsAndVacuums();
    assertThat(sql("SELECT count(DISTINCT _metadata.row_id) FROM @")).containsExactly("2700");
  }

  @Test
  void mappingByIdGeneratedColumnsAndRareTypes() throws IOException {
    sql(
        "GENERATED " + table,
        "ALTER TABLE @ SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')",
        """
        INSERT INTO @ (id, s, local, v, day) SELECT id, named_struct('a', pmod(hash(id), 1000), 'b', 'x'),
          CAST(timestamp_seconds(hash(-id)) AS TIMESTAMP_NTZ), parse_json('{"k":' || id || '}'), date_from_unix_date(int(id))
        FROM range(0, 2000, 1, 2)
        """,
        "ALTER TABLE @ ADD COLUMN s.c INT",
        "ALTER TABLE @ ALTER COLUMN day TYPE TIMESTAMP_NTZ",
        "ALTER TABLE @ SET TBLPROPERTIES ('delta.checkpointInterval' = '1', 'delta.checkpoint.writeStatsAsJson' = 'false')");
    List<String> before = rows("*", "");
    assertThat(optimize("s.a", "--output", folder.resolve("copy")).exits(2).err())
        .contains("lacks s.c");

    assertThat(optimize("s.a,local").exits(0).json().at("/skipRatio/after").asDouble())
        .isGreaterThan(0.3);

    assertThat(rows("*", "")).isEqualTo(before).hasSize(2000);
    assertThat(rows("id", "WHERE day = TIMESTAMP_NTZ '1970-01-02 00:00:00'")).hasSize(1);
    sql("INSERT INTO @ (id) VALUES (2000)");
    assertSparkCheckpointsAndVacuums();
    assertThat(sql("SELECT count(DISTINCT serial), max(twice) FROM @"))
        .containsExactly("2001 4000");
  }

  @Test
  void aLiquidClusteredTableMustBeHandedOver() throws IOException {
    sql(
        "CREATE TABLE @ USING delta CLUSTER BY (n) AS SELECT id, hash(id) AS n FROM range(0, 100, 1, 2)");
    List<String> before = rows("*", "");
    assertThat(optimize("n").exits(2).err()).contains("CLUSTER BY NONE");

    sql("ALTER TABLE @ CLUSTER BY NONE");
    optimize("n").exits(0);

    assertThat(rows("*", "")).isEqualTo(before);
  }
}
