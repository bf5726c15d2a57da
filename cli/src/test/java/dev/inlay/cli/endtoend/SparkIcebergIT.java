package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Launch.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark writes an Iceberg table, Inlay optimizes it, and Spark and pyiceberg go on using it. */
@Tag("slow")
class SparkIcebergIT {
  private static final int APPENDS = 4;
  private static final int ROWS_PER_APPEND = 10_000;

  /** Iceberg's default bounds keep 16 characters, and these URLs share 25. */
  private static final List<String> FILTERS =
      List.of(
          "url >= 'https://shop.example.com/3000' AND url < 'https://shop.example.com/3020'",
          "url = 'https://shop.example.com/7777'",
          "customer >= 100 AND customer < 110",
          "price >= -10.00 AND price < -9.00");

  private String name;
  private Path folder;

  /** What a reader returned, and how many data files it planned. */
  private record Read(String rows, int files) {}

  private interface Reader {
    Read read(String filter, Long snapshot) throws IOException;
  }

  @ParameterizedTest
  @CsvSource({"unpartitioned, ''", "partitioned, 'PARTITIONED BY (region, months(moment))'"})
  void readersSeeTheSameRowsInFewerFiles(String table, String partitioning) throws Exception {
    create(table, partitioning);
    long earlier = currentSnapshot();
    List<Reader> readers =
        System.getProperty("pyiceberg") == null
            ? List.of(this::spark)
            : List.of(this::spark, this::pyiceberg);
    List<List<Read>> before = new ArrayList<>();
    for (Reader reader : readers) {
      before.add(readAll(reader));
    }

    optimize();
    assertThat(currentSnapshot()).isNotEqualTo(earlier);
    for (int reader = 0; reader < readers.size(); reader++) {
      List<Read> then = before.get(reader);
      List<Read> now = readAll(readers.get(reader));
      assertThat(now.stream().map(Read::rows)).isEqualTo(then.stream().map(Read::rows).toList());
      for (int at = 0; at < FILTERS.size(); at++) {
        assertThat(now.get(at).rows()).doesNotStartWith("0 ");
        // Fewer than before, and not merely because there are fewer files.
        assertThat(now.get(at).files())
            .as(FILTERS.get(at))
            .isPositive()
            .isLessThan(then.get(at).files())
            .isLessThan(now.get(FILTERS.size()).files() * 2 / 3);
      }
      assertThat(readers.get(reader).read("true", earlier)).isEqualTo(then.get(FILTERS.size()));
    }

    Ran.run("undo", "--table", folder).exits(0);
    assertThat(currentSnapshot()).isEqualTo(earlier);
    for (int reader = 0; reader < readers.size(); reader++) {
      assertThat(readers.get(reader).read("true", null))
          .isEqualTo(before.get(reader).get(FILTERS.size()));
    }

    optimize();
    append(APPENDS);
    Ran.run("undo", "--table", folder).exits(2);
    String all = Spark.value(fingerprint("(" + rows(0, APPENDS + 1) + ")"));
    assertThat(spark("true", null).rows()).isEqualTo(all);

    // Spark's maintenance walks every manifest that Inlay wrote.
    Spark.sql(
        "CALL ice.system.expire_snapshots(table => '"
            + name
            + "', older_than => TIMESTAMP '2999-01-01')");
    assertThat(spark("true", null).rows()).isEqualTo(all);
    assertThat(Trees.parquetFiles(folder)).hasSize(spark("true", null).files());
  }

  private void create(String table, String partitioning) throws IOException {
    name = "ice.db." + table;
    folder = Spark.icebergTable(table);
    Spark.sql(
        "CREATE TABLE "
            + name
            + " USING iceberg "
            + partitioning
            + " TBLPROPERTIES ('write.distribution-mode' = 'none') AS "
            + rows(0, 1));
    for (int append = 1; append < APPENDS; append++) {
      append(append);
    }
  }

  private void append(int number) throws IOException {
    Spark.sql("INSERT INTO " + name + " " + rows(number, number + 1));
  }

  /** Flat, since only then is Iceberg's reader vectorized. */
  private static String rows(int fromAppend, int toAppend) {
    return """
        SELECT id, CASE WHEN id % 2 = 0 THEN 'north/east: 1' END AS region,
          TIMESTAMP '2025-01-31 12:00:00' + make_interval(0, 0, 0, 0, 0, 0, id * 7919 % 86400) AS moment,
          'https://shop.example.com/' || (1000 + id * 104729 % 9000) AS url,
          pmod(hash(id), 1000) AS customer,
          CAST(pmod(hash(id, 1), 20000) / 100 - 100 AS DECIMAL(9, 2)) AS price,
          CASE WHEN id % 50 = 0 THEN double('NaN') WHEN id % 7 > 0 THEN id / 8 END AS score,
          id % 3 = 0 AS flag, nullif('note ' || hash(id, 2), 'note 0') AS note, id * 1000003 AS serial
        """
        + "FROM range("
        + fromAppend * ROWS_PER_APPEND
        + ", "
        + toAppend * ROWS_PER_APPEND
        + ", 1, 8)";
  }

  private void optimize() throws Exception {
    Ran ran =
        new Launch(
                folder.getParent(),
                LAUNCHER,
                "--table",
                folder,
                "--columns",
                "url,customer,price",
                "--target-file-size",
                "20kB",
                "--json")
            .run()
            .exits(0);
    assertThat(ran.json().get("status").asText()).isEqualTo("optimized");
  }

  private long currentSnapshot() throws IOException {
    return Long.parseLong(
        Spark.value("SELECT snapshot_id FROM " + name + ".refs WHERE name = 'main'"));
  }

  /** One read for each filter, and then one of everything. */
  private static List<Read> readAll(Reader reader) throws IOException {
    List<Read> reads = new ArrayList<>();
    for (String filter : FILTERS) {
      reads.add(reader.read(filter, null));
    }
    reads.add(reader.read("true", null));
    return reads;
  }

  private Read spark(String filter, Long snapshot) throws IOException {
    JsonNode answer =
        Spark.sql(
            fingerprint(name + (snapshot == null ? "" : " VERSION AS OF " + snapshot))
                + " WHERE "
                + filter);
    assertThat(answer.at("/scan/vectorized").asBoolean()).isTrue();
    return new Read(answer.at("/rows/0").asText(), answer.at("/scan/resultDataFiles").asInt());
  }

  private static String fingerprint(String rows) {
    return "SELECT count(*), sum(hash(CAST(struct(*) AS STRING))) FROM " + rows;
  }

  private Read pyiceberg(String filter, Long snapshot) throws IOException {
    JsonNode answer = Python.call("iceberg", folder.toString(), filter, snapshot);
    return new Read(answer.get("rows").asText(), answer.get("files").asInt());
  }
}
