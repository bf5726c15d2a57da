package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark deletes, updates and merges on read and evolves the table; Inlay must change no row. */
@Tag("slow")
class SparkRowChangesIT {
  private String name;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void sparkReadsTheSameRowsAfterTwoRewrites(int version) throws IOException {
    name = "ice.db.changed" + version;
    Path folder = Spark.icebergTable("changed" + version);
    String columns = version == 3 ? "*, _row_id, _last_updated_sequence_number" : "*";
    sql(
        """
        CREATE TABLE @ USING iceberg PARTITIONED BY (region) TBLPROPERTIES ('format-version' = '%d',
          'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read') AS
        SELECT id, 'r' || id %% 2 AS region, CAST(pmod(hash(id), 100) AS INT) AS amount, CAST(id / 7 AS FLOAT) AS share,
          CAST(id / 4 - 50 AS DECIMAL(7, 2)) AS price, 'old' || id AS note, 'u' || id * 31 %% 97 AS url FROM range(600)
        """
            .formatted(version),
        "DELETE FROM @ WHERE id % 10 = 3",
        "UPDATE @ SET amount = NULL WHERE id % 9 = 0",
        "ALTER TABLE @ RENAME COLUMN url TO page",
        "ALTER TABLE @ DROP COLUMN note",
        "ALTER TABLE @ ADD COLUMN note STRING",
        "ALTER TABLE @ ALTER COLUMN amount TYPE BIGINT",
        "ALTER TABLE @ ALTER COLUMN share TYPE DOUBLE",
        "ALTER TABLE @ ALTER COLUMN price TYPE DECIMAL(14, 2)",
        "INSERT INTO @ SELECT id, 'r0', id * 10000000000, id / 3, id, 'p', 'new' FROM range(600, 650)");
    new HadoopTables(new Configuration())
        .load(folder.toString())
        .updateSpec()
        .addField(Expressions.bucket("id", 2))
        .commit();
    sql(
        """
        MERGE INTO @ t USING (SELECT id * 7 AS id FROM range(120)) s ON t.id = s.id
        WHEN MATCHED AND t.id % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET note = 'merged'
        WHEN NOT MATCHED THEN INSERT (id, region, amount) VALUES (s.id, 'r1', -1)
        """);

    for (String keys : List.of("amount,page", "price,share")) {
      JsonNode before =
          Spark.sql("SELECT " + columns + " FROM " + name + " ORDER BY id").get("rows");
      assertThat(Spark.value("SELECT count(*) FROM " + name + ".delete_files")).isNotEqualTo("0");

      JsonNode report =
          Ran.run("--table", folder, "--columns", keys, "--full", "--verify", "--json")
              .exits(0)
              .json();

      assertThat(Spark.sql("SELECT " + columns + " FROM " + name + " ORDER BY id").get("rows"))
          .isEqualTo(before);
      assertThat(report.get("rows").asInt()).isEqualTo(before.size());
      assertThat(Spark.value("SELECT count(*) FROM " + name + ".delete_files")).isEqualTo("0");
      assertThat(Spark.value("SELECT count(*) FROM " + name + ".data_files"))
          .as("one file for each partition")
          .isEqualTo(
              Spark.value(
                  "SELECT count(*) FROM (SELECT DISTINCT spec_id, partition FROM "
                      + name
                      + ".data_files)"));
      sql("UPDATE @ SET share = share + 1 WHERE id % 13 = 0");
    }
  }

  @Test
  void variantsKeepTheirValuesAndRowIds() throws IOException {
    name = "ice.db.variants";
    sql(
        "CREATE TABLE @ (id BIGINT, v VARIANT) USING iceberg TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')",
        "INSERT INTO @ SELECT id, parse_json(to_json(named_struct('a', id))) FROM range(0, 100, 1, 2)",
        "DELETE FROM @ WHERE id % 5 = 0");
    String query = "SELECT id, to_json(v), _row_id FROM " + name + " ORDER BY id";
    JsonNode before = Spark.sql(query).get("rows");

    Ran.run("--table", Spark.icebergTable("variants"), "--columns", "id", "--verify").exits(0);

    assertThat(Spark.sql(query).get("rows")).hasSize(80).isEqualTo(before);
    assertThat(Spark.value("SELECT count(*) FROM " + name + ".files")).isEqualTo("1");
  }

  /** An {@code @} stands for the table. */
  private void sql(String... statements) throws IOException {
    for (String statement : statements) {
      Spark.sql(statement.replace("@", name));
    }
  }
}
