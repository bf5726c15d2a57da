package dev.inlay.stats.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.expressions.ExpressionUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.metrics.ImmutableScanReport;
import org.apache.iceberg.metrics.ScanMetrics;
import org.apache.iceberg.metrics.ScanMetricsResult;
import org.apache.iceberg.metrics.ScanReportParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  private static final String EVENTS =
      """
        {"Event":"SparkListenerLogStart","Spark Version":"4.0.0"}
        {"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","time":1704067200000,"physicalPlanDescription":\
        "== Physical Plan ==\\n+- Scan parquet  (1)\\n\\n(1) Scan parquet \\nOutput [1]: [day#1]\\nLocation: InMemoryFileIndex [file:/w/sales]\\n\
        PushedFilters: [IsNotNull(day), LessThan(day,1970-01-05)]\\nReadSchema: struct<day:date>\\n"}
        """;

  @TempDir Path folder;

  private Workload read(String name, String text) throws IOException {
    return read(Files.writeString(folder.resolve(name), text));
  }

  private static Workload read(Path path) {
    return QueryLog.read(List.of(), List.of(path), 2).bind(Sales.TARGET, Sales.CLOCK);
  }

  @Test
  void aMessyScriptReadsLikeACleanOne() throws IOException {
    String messy =
        "\uFEFF-- it's a comment\r\n\r\nSELECT * /* x; */ FROM Sales\r\nWHERE AGE = 1;;\r\nselect * from sales where id = 2\r\n";
    assertThat(Sales.show(read("a.SQL", messy))).isEqualTo("Age 1; id 2");
    Files.writeString(folder.resolve("b.sql"), messy, StandardCharsets.UTF_16LE);
    Files.writeString(folder.resolve("README.md"), "About these queries");
    Workload both = read(folder);
    assertThat(both.queries()).extracting(Query::weight).containsExactly(2L, 2L);
    assertThat(both.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {",", ";", "\t"})
  void historyGivesEachQueryItsOwnTime(String separator) throws IOException {
    Workload workload =
        read(
            "history.csv",
            """
        Query history
        QUERY_ID|START_TIME|Query Text|count
        a|1970-01-11 10:00:00.000 -0800|"select id, age from ""sales\"\"
        where day >= current_date - interval '7' day"|3
        |||

        b||select * from sales where day >= current_date|
        c|||
        """
                .replace("|", separator));
    assertThat(Sales.show(workload)).isEqualTo("day ~3..; day ~30..");
    assertThat(workload.queries().get(0).weight()).isEqualTo(3);
    assertThat(workload.queries().get(0).time()).contains(Instant.parse("1970-01-11T18:00:00Z"));
    assertThat(workload.problems())
        .singleElement()
        .extracting(Workload.Problem::firstSeen)
        .isEqualTo("history.csv, line 8");
  }

  @Test
  void anAmbiguousCountIsReported() throws IOException {
    Workload workload = read("history.csv", "query;count\nage = 1;3.000\nage = 2;3.0\n");
    assertThat(Sales.show(workload)).isEqualTo("Age 2");
    assertThat(workload.problems()).singleElement().asString().contains("its count");
  }

  @Test
  void readsJsonLinesPastABrokenOne() throws IOException {
    Workload workload =
        read(
            "history.jsonl",
            """
        {"metadata": {"query": "select * from sales where age = 1"}, "createTime": "2024-01-01T00:00:00Z"}
        {"query": "sel
        {"statement_text": "select * from sales where age = 2", "query_start_time_ms": 1704067200000}
        """);
    assertThat(Sales.show(workload)).isEqualTo("Age 1; Age 2");
    assertThat(workload.queries())
        .allMatch(query -> query.time().orElseThrow().getEpochSecond() == 1704067200);
    assertThat(workload.problems()).hasSize(1);
  }

  @Test
  void readsAthenasAnswer() throws IOException {
    assertThat(
            Sales.show(
                read(
                    "athena.json",
                    """
        {
          "QueryExecutions": [
            {"Query": "select * from sales where age = 1", "Status": {"State": "SUCCEEDED"}}
          ],
          "UnprocessedQueryExecutionIds": []
        }
        """)))
        .isEqualTo("Age 1");
  }

  @Test
  void readsSparkPlans() throws IOException {
    assertThat(Sales.show(Sales.bind("PushedFilters: [IsNotNull(age), GreaterThan(age,25)]")))
        .isEqualTo("Age 26..");
    Workload workload =
        read(
            "plan.txt",
            """
        +- FileScan parquet [id#1L] Batched: true, DataFilters: [isnotnull(id#1L)], Format: Parquet, \
        Location: InMemoryFileIndex(1 paths)[file:/w/sales], PartitionFilters: [isnotnull(year#3), (year#3 = 2024)], \
        PushedFilters: [Or(EqualTo(name,it's),StringStartsWith(name,x)), In(id, [1,2]), Not(EqualTo(ag..., ReadSchema: struct<id:bigint>
        +- FileScan parquet shop.users[id#1L] PushedFilters: [EqualTo(id,9)], ReadSchema: struct<id:bigint>
        +- BatchScan cat.shop.sales[id#1L] cat.shop.sales (branch=null) [filters=id IS NOT NULL, id IN (4, 5), groupedBy=] RuntimeFilters: []
        """);
    assertThat(Sales.show(workload)).isEqualTo("year 2024 & name it's,x..y & id 1,2; id 4,5");
    assertThat(workload.problems()).hasSize(2);
  }

  @Test
  void readsIcebergsScansWithTheirDatesAsNumbers() throws IOException {
    Workload workload =
        read(
            "plan.txt",
            """
            +- BatchScan ice.shop.sales (1)

            (1) BatchScan ice.shop.sales
            Output [1]: [id#5L]
            IcebergScan(table=ice.shop.sales, schemaId=0, snapshotId=4, branch=null, filters=ts >= -5000000, \
            day IN (3, 5), name = 'a], b', price < 1.50, runtimeFilters=, groupedBy=)
            """);
    assertThat(Sales.show(workload)).isEqualTo("ts -5000.. & day 3,5 & name a], b & price ..150");
    assertThat(workload.problems()).isEmpty();
    assertThat(Sales.bind("day = 3").problems()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "((year#3 = 1) OR ((year#3 > 4) AND NOT (year#3 = 7)))|year 1,5..7,8..",
        "year#3 INSET 1, 10, 3, isnotnull(id#1L), (id#1L = 2)|year 1,3,10 & id 2",
        "(name#2 INSET a, b OR (name#2 = c))|name a,b,c",
        "name#2 INSET a, b, c...|all"
      })
  void readsPartitionFilters(String filters, String expected) {
    assertThat(Sales.show(Sales.bind("PartitionFilters: [" + filters + "], PushedFilters: []")))
        .isEqualTo(expected);
  }

  @Test
  void readsTheCompressedLogsThatSparkRollsByDefault() throws IOException {
    Path log = Files.createDirectory(folder.resolve("eventlog_v2_local-17"));
    Files.createFile(log.resolve("appstatus_local-17.inprogress"));
    byte[] frame = Zstd.compress(EVENTS.getBytes(StandardCharsets.UTF_8));
    Path events = Files.write(log.resolve("events_1_local-17.zstd"), frame);
    Files.write(events, Arrays.copyOf(frame, frame.length / 2), StandardOpenOption.APPEND);
    assertThat(Sales.show(read(folder))).isEqualTo("day ..4");
    Files.createFile(folder.resolve("application_17_1.lz4"));
    assertThatThrownBy(() -> read(folder)).hasMessageContaining("decompress");
  }

  @Test
  void readsASparkEventLog() throws IOException {
    Workload workload = read("local-1704067200000", EVENTS);
    assertThat(Sales.show(workload)).isEqualTo("day ..4");
    assertThat(workload.queries().get(0).time()).isPresent();
    assertThat(workload.problems()).isEmpty();
  }

  @Test
  void aScanReportsMaskedLiteralsStillWeighTheirColumns() throws IOException {
    var filter =
        ExpressionUtil.sanitize(
            Expressions.and(
                Expressions.in("name", "a", "b"),
                Expressions.greaterThan("day", "2024-01-01"),
                Expressions.notNull("age"),
                Expressions.startsWith("geo.city", "a"),
                Expressions.lessThan("price", 1e-5),
                Expressions.equal("id", 42)));
    var report =
        ImmutableScanReport.builder()
            .tableName("cat.shop.sales")
            .snapshotId(1)
            .filter(filter)
            .schemaId(0)
            .scanMetrics(ScanMetricsResult.fromScanMetrics(ScanMetrics.noop()))
            .build();
    String expected = "name =? & day <? & Age .. & geo.city <? & price <? & id =?";
    assertThat(Sales.show(read("reports.jsonl", ScanReportParser.toJson(report))))
        .isEqualTo(expected);
    assertThat(Sales.show(read("driver.log", "INFO Received metrics report: " + report)))
        .isEqualTo(expected);
  }
}
