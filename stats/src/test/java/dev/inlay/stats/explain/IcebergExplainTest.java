package dev.inlay.stats.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.stats.workload.Match;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergExplainTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "i", Types.LongType.get()),
          Types.NestedField.optional(2, "x", Types.DoubleType.get()),
          Types.NestedField.optional(3, "s", Types.StringType.get()),
          Types.NestedField.optional(4, "ts", Types.TimestampType.withoutZone()),
          Types.NestedField.optional(5, "m", Types.DecimalType.of(30, 2)));

  @TempDir Path root;
  private final List<List<List<Object>>> files = new ArrayList<>();

  private org.apache.iceberg.Table create(String layout, String metrics) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(SCHEMA);
    switch (layout) {
      case "time" -> spec.day("ts").bucket("m", 2);
      case "hash" -> spec.bucket("i", 3).truncate("s", 1);
      case "value" -> spec.truncate("i", 10).identity("s").month("ts");
      default -> {}
    }
    return new HadoopTables(new Configuration())
        .create(
            SCHEMA,
            spec.build(),
            Map.of(
                "write.parquet.compression-codec", "uncompressed",
                "write.metadata.metrics.default", metrics,
                "write.parquet.page-row-limit", "10",
                "write.parquet.bloom-filter-max-bytes", "1024",
                "write.parquet.bloom-filter-enabled.column.i", "true",
                "write.parquet.bloom-filter-enabled.column.x", "true",
                "write.parquet.bloom-filter-enabled.column.s", "true"),
            root.toString());
  }

  /** Every other file has no dictionaries, and so has bloom filters. */
  private void append(org.apache.iceberg.Table table, List<List<List<Object>>> batches)
      throws IOException {
    AppendFiles append = table.newFastAppend();
    for (List<List<Object>> batch : batches) {
      Map<PartitionKey, List<List<Object>>> partitions = new LinkedHashMap<>();
      for (List<Object> row : batch) {
        PartitionKey key = new PartitionKey(table.spec(), SCHEMA);
        key.partition(new InternalRecordWrapper(SCHEMA.asStruct()).wrap(record(row)));
        partitions.computeIfAbsent(key, unused -> new ArrayList<>()).add(row);
      }
      for (var partition : partitions.entrySet()) {
        DataWriter<Record> writer =
            Parquet.writeData(
                    org.apache.iceberg.Files.localOutput(
                        root.resolve("data/" + files.size() + ".parquet").toFile()))
                .forTable(table)
                .withPartition(table.spec().isUnpartitioned() ? null : partition.getKey())
                .set("parquet.enable.dictionary", String.valueOf(files.size() % 2 == 0))
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
          partition.getValue().forEach(row -> writer.write(record(row)));
        }
        append.appendFile(writer.toDataFile());
        files.add(partition.getValue());
      }
    }
    append.commit();
  }

  private static Record record(List<Object> row) {
    Record record = GenericRecord.create(SCHEMA);
    IntStream.range(0, row.size()).forEach(at -> record.set(at, row.get(at)));
    return record;
  }

  @ParameterizedTest
  @CsvSource({"flat,full", "time,truncate(2)", "hash,full", "value,counts"})
  void leavesTheFilesThatIcebergPlans(String layout, String metrics) throws IOException {
    RandomFilters random = new RandomFilters(2, true);
    var table = create(layout, metrics);
    append(table, Stream.generate(() -> random.rows(12)).limit(15).toList());
    table.updateSpec().addField(org.apache.iceberg.expressions.Expressions.bucket("s", 2)).commit();
    append(table, Stream.generate(() -> random.rows(12)).limit(5).toList());
    Explained explained = Explained.open(root);
    List<RandomFilters.Both> filters = Stream.generate(() -> random.next(2)).limit(80).toList();
    List<Explanation> explanations =
        explained.explain(
            filters.stream().map(filter -> explained.bind(filter.sql())).toList(),
            explained.snapshot().files());
    for (int at = 0; at < filters.size(); at++) {
      Set<String> planned = new TreeSet<>();
      try (var tasks = table.newScan().filter(filters.get(at).iceberg()).planFiles()) {
        tasks.forEach(task -> planned.add(task.file().location()));
      }
      Explanation explanation = explanations.get(at);
      assertThat(
              IntStream.range(0, files.size())
                  .filter(file -> explanation.verdicts().get(file) != Match.CANNOT)
                  .mapToObj(file -> explained.snapshot().files().get(file).path()))
          .as(filters.get(at).sql())
          .containsExactlyInAnyOrderElementsOf(planned);
      assertThat(explanation.after(Stage.MANIFEST).files()).isEqualTo(planned.size());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flat", "time"})
  void noMatchingRowIsSkippedAndEveryRowOfAMustMatchFileMatches(String layout) throws Exception {
    RandomFilters random = new RandomFilters(3, false);
    append(
        create(layout, "truncate(2)"), Stream.generate(() -> random.rows(60)).limit(20).toList());
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      Explained.run(duck, RandomFilters.TABLE);
      for (int file = 0; file < files.size(); file++) {
        Explained.run(duck, RandomFilters.insert(file, files.get(file)));
      }
      List<String> filters = Stream.generate(() -> random.next(2).sql()).limit(100).toList();
      assertThat(
              Explained.open(root)
                  .checkAgainst(duck, filters, file -> file.name().replace(".parquet", ""))
                  .values())
          .hasSize(3)
          .allMatch(count -> count > 100);
    }
  }

  @Test
  void dictionariesBloomFiltersPagesAndProjectionEachNarrowTheRead() throws IOException {
    List<List<Object>> rows =
        LongStream.range(0, 1000)
            .mapToObj(row -> List.<Object>of(row, row * 2.0, row % 2 == 0 ? "a" : "z"))
            .toList();
    append(create("flat", "full"), List.of(rows, rows));
    Explained explained = Explained.open(root);
    Explanation byDictionary = explained.explain("s like 'b%'");
    assertThat(byDictionary.after(Stage.FOOTER).files()).isEqualTo(2);
    assertThat(byDictionary.after(Stage.DICTIONARY).files()).isEqualTo(1);
    assertThat(explained.explain("s = 'b'").after(Stage.DICTIONARY).files()).isZero();
    Explanation byPage = explained.explain("select x from t where i between 500 and 519");
    assertThat(byPage.after(Stage.DICTIONARY).rows()).isEqualTo(2000);
    assertThat(byPage.after(Stage.PAGE_INDEX).rows()).isEqualTo(40);
    assertThat(byPage.after(Stage.PAGE_INDEX).pages()).isEqualTo(20);
    assertThat(byPage.after(Stage.PROJECTION).pages()).isEqualTo(8);
    assertThat(byPage.after(Stage.PROJECTION).bytes()).isBetween(8 * 80L, 8 * 160L);
    Explanation longList =
        explained.explain(
            IntStream.range(2000, 2201)
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(",", "i in (", ")")));
    assertThat(longList.after(Stage.MANIFEST).files()).isEqualTo(2);
    assertThat(longList.after(Stage.FOOTER).files()).isZero();
    assertThat(longList.notPushed()).hasSize(1);
  }
}
