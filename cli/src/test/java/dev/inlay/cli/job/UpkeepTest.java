package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.planner.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What repeated runs cost and reach. */
class UpkeepTest {
  private static final String COLUMNS = "i arrival, u(i, 1) a, u(i, 2) b, u(i, 3) c, u(i, 4) d";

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
  @ValueSource(strings = {"a,b", "arrival,a"})
  void fiftyAppendsCostLittleAndStayNearAFullRewrite(String keys) throws Exception {
    table.append("", 1, 50_000, COLUMNS);
    long target = table.bytes() / 50;
    table.optimize(keys, target);
    long appended = 0;
    long rewritten = 0;
    double read = 0;
    double readIfFull = 0;

    for (int round = 0; round < 50; round++) {
      long before = table.bytes();
      table.append("", 1, 1000, COLUMNS);
      appended += table.bytes() - before;
      Outcome outcome = table.run(request(keys, target, Scope.NO_BUDGET));
      rewritten += outcome.bytesRewritten();
      read += 1 - outcome.after().overall().byFile();
      readIfFull += Math.pow(table.bytes() / (double) target, -0.5);
      if (round % 5 == 0) {
        assertThat(table.run(request(keys, target, Scope.NO_BUDGET)).status())
            .isEqualTo(Outcome.Status.NOTHING_TO_DO);
      }
    }

    assertThat((double) rewritten / appended).isLessThan(10);
    assertThat(read / readIfFull).as("against the ideal grid").isLessThan(1.3);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8})
  void budgetedRunsConverge(int budgetsPerTable) throws Exception {
    table.append("", 32, 2500, COLUMNS);
    long target = table.bytes() / 64;
    long budget = table.bytes() / budgetsPerTable;
    String rows = table.fingerprint();
    List<Outcome> runs = new ArrayList<>();

    do {
      runs.add(table.run(request("a,b", target, budget)));
    } while (runs.size() < 100 && runs.get(runs.size() - 1).filesRewritten() > 0);

    assertThat(runs)
        .hasSizeLessThan(10 * budgetsPerTable)
        .allMatch(run -> run.bytesRewritten() <= budget);
    assertThat(runs.get(0).status()).isEqualTo(Outcome.Status.PARTIAL);
    assertThat(table.shareRead("a,b")).isLessThan(1.3 / Math.sqrt(table.fileSizes().size()));
    assertThat(table.fingerprint()).isEqualTo(rows);
  }

  @Test
  void aBudgetGoesToThePartitionThatGainsMost() throws Exception {
    table.append(
        "p=nearly", 8, 2500, "(i % 5000 + i // 5000 * 5000 + u(i, 1) * 8000) / 28000 a, u(i, 2) b");
    table.append("p=scattered", 8, 2500, "u(i, 1) a, u(i, 2) b");

    Outcome outcome = table.run(request("a", table.bytes() / 16, table.bytes() * 6 / 10));

    assertThat(outcome.status()).isEqualTo(Outcome.Status.PARTIAL);
    assertThat(outcome.plan().groups())
        .singleElement()
        .matches(group -> group.partition().equals("p=scattered"));
  }

  private static Request request(String keys, long target, long budget) {
    return new Request(
        List.of(keys.split(",")),
        null,
        null,
        target,
        false,
        false,
        false,
        null,
        Duration.ZERO,
        new Reach(null, Duration.ZERO, budget),
        null);
  }
}
