package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionByTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "ts", Types.TimestampType.withoutZone()),
          Types.NestedField.optional(3, "region", Types.StringType.get()),
          Types.NestedField.optional(4, "price", Types.DecimalType.of(9, 2)),
          Types.NestedField.optional(5, "score", Types.DoubleType.get()));
  private static final List<String> REGIONS = Arrays.asList("eu", "a b/%2F=ü", "null", "", null);
  private static final String SALES =
      "i AS id, (hash(i) % 1000)::INT AS a, TIMESTAMP '2024-01-01' + to_minutes((hash(i + 7) % 175000)::INT) AS ts,"
          + " ['eu', 'a b/%2F=+ü', 'us', NULL][1 + i % 4] AS region";

  @TempDir Path dir;

  /** Times lie on both sides of 1970, and on the edges of their days. */
  private IcebergWriter table(int version, PartitionSpec spec) {
    IcebergWriter writer = new IcebergWriter(dir.resolve("t"), version, SCHEMA, spec);
    Random random = new Random(version);
    long id = -1000;
    for (String region : REGIONS) {
      List<Record> rows = new ArrayList<>();
      for (int row = 0; row < 400; row++) {
        LocalDateTime day = LocalDate.EPOCH.plusDays(20L * random.nextInt(-2, 3)).atStartOfDay();
        rows.add(
            writer.row(
                id++,
                row == 7 ? null : day.plusNanos(1000L * random.nextInt(-1, 2)),
                region,
                BigDecimal.valueOf(random.nextInt(-300, 300), 2),
                random.nextDouble()));
      }
      writer.append(rows);
    }
    return writer;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1|region|zorder",
        "2|days(TS), region|zorder",
        "3|hour(ts)|sort",
        "2|bucket(4, region), year(ts)|sort",
        "3|bucket(id, 3),truncate[100](price)|zorder",
        "2|truncate(1, `region`), month(ts)|zorder"
      })
  void everyRowLiesWhereIcebergWouldPutIt(int version, String spec, String strategy) {
    PartitionSpec before =
        strategy.equals("sort")
            ? PartitionSpec.builderFor(SCHEMA).identity("region").build()
            : PartitionSpec.unpartitioned();
    IcebergWriter writer = table(version, before);
    if (version > 1) {
      writer.deleteByPosition(row -> row.id() % 10 == 0);
    }
    List<String> rows = writer.rows();
    Object[] words =
        writer.words(
            "--columns",
            "region,score",
            "--strategy",
            strategy,
            "--partition-by",
            spec,
            "--verify",
            "--target-file-size",
            "4kB");

    JsonNode planned =
        Ran.run(Stream.concat(Stream.of(words), Stream.of("--dry-run")).toArray()).exits(0).json();
    writer.table.refresh();
    assertThat(writer.table.specs()).hasSize(1);
    JsonNode done = Ran.run(words).exits(0).json();

    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(writer.table.spec().fields().stream().filter(field -> !field.transform().isVoid()))
        .hasSameSizeAs(done.get("partitionBy"));
    assertPlaced(writer);
    assertThat(done.at("/skipRatio/after").asDouble())
        .isCloseTo(planned.at("/skipRatio/expected").asDouble(), within(0.03));
    assertThat(Ran.run(words).exits(0).json().get("status").asText()).isEqualTo("nothing-to-do");
    Ran.run("undo", "--table", dir.resolve("t")).exits(0);
    assertThat(writer.rows()).isEqualTo(rows);
    assertThat(writer.table.spec().specId()).isEqualTo(version == 1 ? 1 : 0);
  }

  private static void assertPlaced(IcebergWriter writer) {
    PartitionSpec spec = writer.table.spec();
    Schema schema = writer.table.schema();
    PartitionKey key = new PartitionKey(spec, schema);
    for (IcebergWriter.Located row : writer.read("main", schema, false)) {
      key.partition(new InternalRecordWrapper(schema.asStruct()).wrap(row.row()));
      DataFile file = row.task().file();
      assertThat(file.specId()).isEqualTo(spec.specId());
      assertThat(
              org.apache.iceberg.types.Comparators.forType(spec.partitionType())
                  .compare(file.partition(), key))
          .as("%s in %s", row.row(), file.location())
          .isZero();
    }
  }

  @Test
  void aWidenedOrRenamedColumnDividesByItsPresentType() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu", "us");
    writer
        .table
        .updateSchema()
        .updateColumn("score", Types.LongType.get())
        .renameColumn("region", "area")
        .commit();
    writer.append(List.of(writer.row(400L, 1L << 40, "eu")));
    List<String> rows = writer.rows();
    writer.optimize("--partition-by", "bucket(3, score), truncate(1, area)");
    assertThat(writer.rows()).isEqualTo(rows);
    assertPlaced(writer);
  }

  /**
   * A decimal that grew past 18 digits keeps old files from being written in the present schema.
   */
  @ParameterizedTest
  @CsvSource({"12, id, 0", "12, region, 0", "20, id, 2"})
  void aValueThatOnlyThePartitionHoldsIsNotLost(int digits, String column, int exitCode)
      throws IOException {
    PartitionSpec byRegion = PartitionSpec.builderFor(SCHEMA).identity("region").build();
    IcebergWriter writer = new IcebergWriter(dir, 2, SCHEMA, byRegion);
    Schema stored = SCHEMA.select("id", "price");
    PartitionKey europe = new PartitionKey(byRegion, SCHEMA);
    europe.set(0, "eu");
    var imported =
        Parquet.writeData(writer.table.io().newOutputFile(dir + "/data/imported.parquet"))
            .schema(stored)
            .withSpec(byRegion)
            .withPartition(europe)
            .createWriterFunc(GenericParquetWriter::create)
            .<Record>build();
    try (imported) {
      imported.write(GenericRecord.create(stored).copy("id", 1L, "price", new BigDecimal("1.00")));
    }
    writer.table.newAppend().appendFile(imported.toDataFile()).commit();
    writer.table.updateSchema().updateColumn("price", Types.DecimalType.of(digits, 2)).commit();

    Ran ran =
        Ran.run(writer.words("--columns", "id", "--partition-by", "bucket(2, " + column + ")"));

    writer.table.refresh();
    try (var rows = org.apache.iceberg.data.IcebergGenerics.read(writer.table).build()) {
      assertThat(rows).extracting(row -> row.getField("region")).containsExactly("eu");
    }
    ran.exits(exitCode);
    if (exitCode == 0) {
      assertPlaced(writer);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "truncate(10, id)|rounds down",
        "truncate(10, price)|rounds down",
        "region|too long"
      })
  void anExtremeValueIsRefusedBeforeTheSpecChanges(String spec, String reason) {
    IcebergWriter writer = new IcebergWriter(dir, 2, SCHEMA, PartitionSpec.unpartitioned());
    writer.append(
        List.of(
            writer.row(Long.MIN_VALUE, null, "é".repeat(50), new BigDecimal("-9999999.99"), 0.0)));
    assertThat(Ran.run(writer.words("--columns", "score", "--partition-by", spec)).exits(2).out())
        .contains(reason);
    writer.table.refresh();
    assertThat(writer.table.specs()).hasSize(1);
  }

  @Test
  void aBudgetMovesSomeFilesAndLaterRunsTheRest() {
    IcebergWriter writer = table(2, PartitionSpec.unpartitioned());
    List<String> rows = writer.rows();
    long budget = 5 * writer.tasks("main").get(0).length() / 2;
    Object[] words =
        writer.words("--columns", "id", "--partition-by", "month(ts)", "--max-rewrite", budget);
    assertThat(Ran.run(words).exits(0).json().get("status").asText()).isEqualTo("partial");
    IntStream.range(0, 5).forEach(run -> Ran.run(words).exits(0));
    assertThat(writer.rows()).isEqualTo(rows);
    assertPlaced(writer);
  }

  @Test
  void aBucketIsForecastToPrune() {
    JsonNode report =
        Ran.run(
                table(2, PartitionSpec.unpartitioned())
                    .words(
                        "--columns",
                        "score",
                        "--partition-by",
                        "bucket(8,id)",
                        "--query",
                        "id = 5 and score > 0"))
            .exits(0)
            .json();
    assertThat(report.at("/skipRatio/expected").asDouble()).isCloseTo(0.875, within(0.03));
    assertThat(report.at("/skipRatio/after").asDouble()).isCloseTo(0.875, within(0.03));
  }

  @Test
  void equalityDeletesKeepRowsFromMoving() {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu", "us");
    var late = writer.equalityDeletes(List.of(writer.row(5L, 0, "eu")), "id");
    Object[] words = writer.words("--columns", "score", "--partition-by", "bucket(2, id)");
    AtomicBoolean sent = new AtomicBoolean();
    Ran.disturbed(
            stop -> {
              if (!sent.getAndSet(true)) {
                writer.table.newRowDelta().addDeletes(late).commit();
              }
            },
            words)
        .exits(3);
    assertThat(writer.ids()).hasSize(399);
    assertThat(writer.table.spec().specId()).isZero();
    assertThat(Ran.run(words).exits(2).out()).contains("equality deletes");
  }

  @Test
  void aFolderIsCopiedIntoHivePartitions() throws Exception {
    Path source = Folders.write(dir.resolve("in/shop=1"), 5000, SALES).getParent();
    Path copy = dir.resolve("out");
    Ran.run(
            "--table",
            source,
            "--columns",
            "a,region",
            "--partition-by",
            "month(ts),region",
            "--output",
            copy)
        .exits(0);
    assertThat(Folders.entries(copy))
        .contains(
            "shop=1/ts_month=2024-03/region=a%20b%2F%252F%3D%2Bü",
            "shop=1/ts_month=2024-04/region=__HIVE_DEFAULT_PARTITION__");
    try (var duck = java.sql.DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement();
        var result =
            statement.executeQuery(
                "select count(*) from (select id, a, ts, region, shop, ts_month from '%s/**/*.parquet' intersect all select id, a, ts, region, shop, strftime(ts, '%%Y-%%m') from '%s/**/*.parquet')"
                    .formatted(copy, source))) {
      result.next();
      assertThat(result.getLong(1)).isEqualTo(20_000);
    }
    assertThat(
            Ran.run("--table", copy, "--columns", "a", "--json")
                .exits(0)
                .json()
                .get("status")
                .asText())
        .isEqualTo("nothing-to-do");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"truncate(1000, id)|id_trunc_1000=0|1", "region|region=us|2"})
  void aCopyDoesNotKeepAnIcebergTablesPartitions(String spec, String folder, int files)
      throws IOException {
    Path copy = dir.resolve("out");
    IcebergWriter writer = IcebergWriter.events(dir.resolve("t"), 2, "eu", "us");
    JsonNode report = writer.optimize("--partition-by", spec, "--output", copy);
    assertThat(report.at("/files/after").asInt()).isEqualTo(files);
    assertThat(Folders.entries(copy)).contains(folder);
  }

  @Test
  void aFolderBecomesAPartitionedIcebergTable() throws IOException {
    Path copy = dir.resolve("out");
    Ran.run(
            "--table",
            Folders.write(dir.resolve("in/shop=1"), 5000, SALES).getParent(),
            "--partition-by",
            "bucket(4,id),month(ts)",
            "--output",
            copy,
            "--output-format",
            "iceberg")
        .exits(0);
    var table = new HadoopTables(new Configuration()).load(copy.toString());
    assertThat(table.spec().fields())
        .extracting(field -> field.name())
        .containsExactly("shop", "id_bucket_4", "ts_month");
    try (var rows =
        org.apache.iceberg.data.IcebergGenerics.read(table)
            .where(Expressions.in("id", 3, 4, 19_999))
            .build()) {
      assertThat(rows).hasSize(3);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"--columns|a,ts", "--query|ts between '2024-02-01' and '2024-02-29'"})
  void autoTakesAFieldThatMakesNoSmallFiles(String option, String value) throws IOException {
    Path source = Folders.write(dir.resolve("in"), 10_000, SALES);
    JsonNode report =
        Ran.run(
                "--table",
                source,
                option,
                value,
                "--partition-by",
                "auto",
                "--target-file-size",
                "30kB",
                "--output",
                dir.resolve("out"),
                "--json")
            .exits(0)
            .json();
    assertThat(report.at("/partitionBy/0").asText()).isEqualTo("month(ts)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "week(ts)|cannot be",
        "bucket(id)|cannot be",
        "regoin|Did you mean region",
        "day(a)|type int32",
        "year(ts),month(ts)|twice",
        "bucket(4,id)|--output-format iceberg",
        "ts|cannot tell readers",
        "id|10,000 partitions",
        "zip|another value",
        "blank|another value",
        "truncate(2,blank)|empty string",
        "bits|another value",
        "wide|another value",
        "_tenant|skip folders",
        "unset|null in every row"
      })
  void refusesWhatWouldNotReadBack(String spec, String reason) throws IOException {
    Path source =
        Folders.write(
            dir.resolve("in"),
            3000,
            SALES
                + ", '00' || (i % 3) AS zip, ['x', ''][1 + i % 2] AS blank, '0b' || (i % 2) AS bits, '１' || (i % 2) AS wide, 'x' AS _tenant, NULL::INT AS unset");
    assertThat(
            Ran.run(
                    "--table",
                    source,
                    "--columns",
                    "a",
                    "--partition-by",
                    spec,
                    "--output",
                    dir.resolve("out"))
                .exits(2)
                .err()
                .replaceAll("\\s+", " "))
        .contains(reason);
    assertThat(dir.resolve("out")).doesNotExist();
    assertThat(
            Ran.run("--table", source, "--columns", "a", "--partition-by", "region").exits(2).err())
        .contains("--output");
  }
}
