package dev.inlay.stats.explain;

import static dev.inlay.stats.explain.Explained.pairs;
import static dev.inlay.stats.explain.Explained.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.stats.workload.Match;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderExplainTest {
  @TempDir Path root;

  private void write(Connection duck, String rows, String name, String options)
      throws SQLException {
    run(
        duck,
        "copy ("
            + rows
            + ") to '"
            + root.resolve(name)
            + "' (format parquet, compression uncompressed"
            + options
            + ")");
  }

  @Test
  void noMatchingRowIsSkippedAndEveryRowOfAMustMatchFileMatches() throws SQLException {
    RandomFilters random = new RandomFilters(1, false);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      run(duck, RandomFilters.TABLE);
      for (int file = 0; file < 30; file++) {
        run(duck, RandomFilters.insert(file, random.rows(60)));
        write(duck, "from t where f = " + file, file + ".parquet", "");
      }
      List<String> filters = Stream.generate(() -> random.next(3).sql()).limit(400).toList();
      assertThat(
              Explained.open(root)
                  .checkAgainst(duck, filters, file -> file.name().replace(".parquet", ""))
                  .values())
          .hasSize(3)
          .allMatch(count -> count > 500);
    }
  }

  @Test
  void oneFalseConjunctSkipsAFileWhateverTheRest() throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      write(duck, "select 5000 amount, 'NA' region, 'PENDING' status", "a.parquet", "");
      write(duck, "select 5000 amount, 'EU' region, 'COMPLETED' status", "b.parquet", "");
      write(
          duck,
          "select range * 1000 amount, 'EU' region, 'COMPLETED' status from range(3)",
          "c.parquet",
          "");
    }
    assertThat(
            Explained.open(root)
                .explain("(amount > 1000 OR region = 'NA') AND status = 'COMPLETED'")
                .verdicts())
        .containsExactly(Match.CANNOT, Match.MUST, Match.MAY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"month(event_timestamp)", "strftime(event_timestamp, '%m')"})
  void suggestsPartitionFiltersThatKeepTheRows(String month) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      write(
          duck,
          "select event_timestamp, year(event_timestamp) as year, "
              + month
              + " as month, day(event_timestamp) as day"
              + " from range(timestamp '2015-01-01', timestamp '2025-01-01', interval 6 hour) r(event_timestamp) where day in (1, 20)",
          "events",
          ", partition_by (year, month, day)");
      run(
          duck,
          "create view events as from read_parquet('"
              + root
              + "/events/*/*/*/*.parquet', hive_partitioning = true)");
      Explained events = Explained.open(root.resolve("events"));
      Map<String, Integer> partitions =
          Map.of(
              "event_timestamp >= '2020-03-01' and event_timestamp < '2020-04-01'", 2,
              "event_timestamp < '2015-01-02' or event_timestamp >= '2023-09-10' -- late\n", 32);
      for (Map.Entry<String, Integer> each : partitions.entrySet()) {
        String sql = "select event_timestamp, 1 from events where " + each.getKey() + " order by 1";
        Explanation plain = events.explain(sql);
        assertThat(plain.after(Stage.PARTITION).partitions()).isEqualTo(240);
        assertThat(plain.notes()).anyMatch(note -> note.startsWith("No partition is pruned"));
        String suggested = plain.suggestion().orElseThrow().query().orElseThrow();
        assertThat(pairs(duck, suggested)).isNotEmpty().isEqualTo(pairs(duck, sql));
        Explanation better = events.explain(suggested);
        assertThat(better.after(Stage.PARTITION).partitions())
            .as(suggested)
            .isEqualTo((long) each.getValue());
        assertThat(better.suggestion()).isEmpty();
      }
    }
  }
}
