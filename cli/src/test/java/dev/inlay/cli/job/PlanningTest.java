package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.inlay.planner.Limits;
import dev.inlay.planner.Plan;
import dev.inlay.zorder.Strategy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is chosen, and whether the forecast comes true, judged by DuckDB from the rows themselves.
 */
class PlanningTest {
  private static final String COLUMNS =
      """
      i id, date '2020-01-01' + (i // 200)::int ordered, date '2020-01-01' + (i // 200 + u(i, 1) * 30)::int shipped,
      (u(i, 2) * 1e6)::int customer, exp(8 * u(i, 3) * u(i, 4))::decimal(20, 2) amount, ['a', 'b', 'c'][1 + floor(u(i, 5) * 3)::int] kind,
      'https://shop.example.com/' || (pow(u(i, 6), 4) * 1e4)::int url, case when u(i, 7) < .3 then null else u(i, 8) end score,
      {'x': u(i, 9)::float} place, 7 fixed, null::int absent, md5(i::varchar) payload""";

  private DuckTable table;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException, SQLException {
    table = new DuckTable(directory);
  }

  @AfterEach
  void close() throws SQLException {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "customer",
        "ordered,customer,url",
        "ordered,shipped",
        "ordered,shipped,amount",
        "kind,customer",
        "score,place.x"
      })
  void theForecastComesTrueAndASecondRunDoesNothing(String keys) throws Exception {
    table.append("", 10, 16_000, COLUMNS);
    long target = table.bytes() / 30;

    assertForecast(keys, target);

    assertThat(table.fileSizes())
        .allSatisfy(size -> assertThat((double) size / target).isBetween(0.75, 1.25));
    assertThat(table.optimize(keys, target).status()).isEqualTo(Outcome.Status.NOTHING_TO_DO);
  }

  /**
   * Keys of over 16 MB are not read whole, so these forecasts rest on a few row groups and the
   * footers.
   */
  @ParameterizedTest
  @ValueSource(strings = {"sooner,noise,hex", "sooner,later,hex"})
  void theForecastComesTrueFromPartOfTheKeys(String keys) throws Exception {
    String columns =
        "i * 1000 as sooner, i * 1000 + (u(i, 1) * 2e7)::bigint later, u(i, 2) noise, md5(i::varchar) || md5((-i)::varchar) hex";
    table.append("", 20, 30_000, columns);
    long target = table.bytes() / 40;
    assertForecast(keys, target);
    table.append("", 12, 30_000, columns);
    assertForecast(keys, target);
  }

  @Test
  void partitionsAreLaidOutApart() throws Exception {
    for (int partition = 0; partition < 5; partition++) {
      table.append("region=r" + partition, 3, 500 + 4000 * partition, COLUMNS);
    }
    assertForecast("customer,ordered", table.bytes() / 30);
  }

  @Test
  void aFewNewFilesAreLaidOutAloneAndManyJoinTheRest() throws Exception {
    table.append("", 8, 16_000, COLUMNS);
    long target = table.bytes() / 40;
    table.optimize("customer,url", target);

    table.append("", 2, 3500, COLUMNS);
    assertThat(assertForecast("customer,url", target).filesRewritten()).isEqualTo(2);
    assertThat(table.optimize("customer,url", target).status())
        .isEqualTo(Outcome.Status.NOTHING_TO_DO);

    table.append("", 6, 16_000, COLUMNS);
    assertThat(assertForecast("customer,url", target).filesRewritten()).isGreaterThan(40);
  }

  @Test
  void filesOfTheRightSizeAreChosenOnlyIfTheyOverlap() throws Exception {
    table.append("", 16, 5000, COLUMNS);
    long target = table.bytes() / 16;

    assertThat(table.optimize("id", target).plan().whyNothing()).contains("--full");
    assertThat(table.optimize("customer", target).filesRewritten()).isEqualTo(16);
  }

  @Test
  void smallFilesAreMergedEvenIfTheyDoNotOverlap() throws Exception {
    table.append("", 60, 300, COLUMNS);

    Outcome outcome = table.optimize("id", table.bytes() / 6);

    assertThat(outcome.filesAfter()).isLessThan(8).isEqualTo(table.fileSizes().size());
  }

  @Test
  void cellsThatCompressUnequallyAreCutAgainByBytes() throws Exception {
    table.append(
        "",
        6,
        20_000,
        "u(i, 1) k, case when u(i, 1) > .8 then md5(i::varchar) || md5((-i)::varchar) end note");
    long target = table.bytes() / 20;

    assertThat(table.optimize("k", target).notes()).anyMatch(note -> note.contains("second time"));

    assertThat(
            table.fileSizes().stream()
                .filter(size -> Math.abs((double) size / target - 1) > 0.25)
                .count())
        .isLessThanOrEqualTo(2);
  }

  @Test
  void uselessKeysAreNamedAndCostNothing() throws Exception {
    table.append("", 4, 10_000, COLUMNS);

    Outcome outcome = table.optimize("FIXED,absent,customer", table.bytes() / 16);

    assertThat(outcome.notes())
        .anyMatch(note -> note.contains("fixed has only one value"))
        .anyMatch(note -> note.contains("absent is null in every row"));
    assertThat(table.shareRead("customer")).isLessThan(1.1 / outcome.filesAfter());
  }

  @Test
  void aSortGivesOnePlainOrderAcrossFiles() throws Exception {
    table.append("", 4, 10_000, COLUMNS);
    long target = table.bytes() / 8;

    table.run("kind,url,score", target, Strategy.SORT, false);

    assertThat(
            table.query(
                """
        select count(*) from (select row_number() over (order by filename, file_row_number) a,
          row_number() over (order by kind, url, score nulls first, id) b
        from read_parquet('%s/*.parquet', filename = true, file_row_number = true)) where a <> b"""
                    .formatted(table.root)))
        .isEqualTo("0");
    assertThat(table.run("kind,url,score", target, Strategy.SORT, false).status())
        .isEqualTo(Outcome.Status.NOTHING_TO_DO);
  }

  @Test
  void filesThatDifferInColumnsOrTypesKeepEveryValue() throws Exception {
    table.append("", 3, 5000, "i id, (u(i, 1) * 1e6)::int k");
    table.append("", 3, 5000, "(u(i, 1) * 1e6)::bigint k, i id, 'new' || i extra");
    table.append("", 3, 5000, "i id");

    assertThat(table.optimize("k", table.bytes() / 12).notes())
        .anyMatch(note -> note.contains("laid out apart"));
  }

  @Test
  void aPartitionLargerThanOneGroupConvergesOverPasses() throws Exception {
    table.append("", 40, 8000, "u(i, 1) a, u(i, 2) b");
    long target = table.bytes() / 100;
    table.limit(1 << 30, Long.MAX_VALUE, table.bytes() / 4 + target);

    assertForecast("a,b", target);
    int passes = 1;
    while (passes < 15 && table.optimize("a,b", target).status() != Outcome.Status.NOTHING_TO_DO) {
      passes++;
    }

    assertThat(passes).isBetween(2, 10);
    assertThat(table.shareRead("a,b")).isLessThan(1.2 / Math.sqrt(table.fileSizes().size()));
  }

  @Test
  void aQuarterOfTheTableInTemporaryDiskGivesTheSameLayout() throws Exception {
    table.append("", 16, 20_000, "u(i, 1) a, u(i, 2) b, md5(i::varchar) payload");
    long target = table.bytes() / 36;
    table.limit(4 << 20, table.bytes() / 4, Limits.GROUP_BYTES);

    table.optimize("a,b", target);

    assertThat(table.shareRead("a,b")).isLessThan(1.1 / Math.sqrt(table.fileSizes().size()));
    assertThat(table.optimize("a,b", target).status()).isEqualTo(Outcome.Status.NOTHING_TO_DO);
  }

  private Outcome assertForecast(String keys, long target) throws Exception {
    List<Long> untouched = table.fileSizes();
    Plan plan = table.run(keys, target, Strategy.ZORDER, true).plan();
    assertThat(table.fileSizes()).isEqualTo(untouched);
    assertThat(1 - plan.before().overall().byFile())
        .as("before")
        .isCloseTo(table.shareRead(keys), within(0.02));

    Outcome outcome = table.optimize(keys, target);

    double measured = table.shareRead(keys);
    assertThat(outcome.status()).isEqualTo(Outcome.Status.OPTIMIZED);
    assertThat(1 - plan.expected().overall().byFile())
        .as("expected")
        .isCloseTo(measured, within(Math.min(0.02, 0.15 * measured)));
    assertThat(1 - outcome.after().overall().byFile())
        .as("after")
        .isCloseTo(measured, within(0.01));
    return outcome;
  }
}
