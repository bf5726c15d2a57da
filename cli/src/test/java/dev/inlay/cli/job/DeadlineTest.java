package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The clocks here count work or checks, so no test depends on the machine's speed. */
class DeadlineTest {
  private static final int PARTITIONS = 6;
  private static final int ROWS = PARTITIONS * 4 * 1000;

  private DuckTable table;
  private Request request;
  private String rows;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException, SQLException {
    table = new DuckTable(directory);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      table.append("p=" + partition, 4, 1000, "u(i, 1) a, u(i, 2) b");
    }
    long target = table.bytes() / PARTITIONS / 4;
    request =
        new Request(
            List.of("a", "b"),
            null,
            null,
            target,
            false,
            false,
            false,
            null,
            Duration.ZERO,
            Reach.ALL,
            null);
    rows = table.fingerprint();
  }

  @AfterEach
  void close() throws SQLException {
    table.close();
  }

  @Test
  void keepsTheFinishedGroupsAndTheNextRunDoesTheRest() throws Exception {
    Outcome first = runFor(ROWS);

    assertThat(first.status()).isEqualTo(Outcome.Status.PARTIAL);
    assertThat(first.outOfTime()).isTrue();
    assertThat(first.filesRewritten()).isBetween(4, 12);
    assertThat(table.fileSizes()).hasSize(first.filesAfter());
    assertThat(table.fingerprint()).isEqualTo(rows);

    Outcome second = table.run(request);
    assertThat(second.status()).isEqualTo(Outcome.Status.OPTIMIZED);
    assertThat(first.filesRewritten() + second.filesRewritten()).isEqualTo(4 * PARTITIONS);
  }

  @Test
  void dropsAGroupInMidRewriteAndLeavesNoFileOfIt() throws Exception {
    Outcome outcome = runFor(5000);

    assertThat(outcome.status()).isEqualTo(Outcome.Status.PARTIAL);
    assertThat(outcome.filesRewritten()).isZero();
    try (Stream<Path> files = Files.walk(table.root.getParent())) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
          .hasSize(4 * PARTITIONS);
    }
    assertThat(table.fingerprint()).isEqualTo(rows);
  }

  @Test
  void stopsInTheMiddleOfPlanning() throws Exception {
    AtomicLong checks = new AtomicLong();

    Outcome outcome =
        table.run(request, DuckTable.SILENT, new Deadline(35, checks::getAndIncrement));

    assertThat(outcome.status()).isEqualTo(Outcome.Status.PARTIAL);
    assertThat(outcome.plan()).isNull();
    assertThat(outcome.filesAfter()).isEqualTo(4 * PARTITIONS);
    assertThat(table.fingerprint()).isEqualTo(rows);
  }

  private Outcome runFor(long work) {
    AtomicLong done = new AtomicLong();
    Progress clock =
        new Progress() {
          @Override
          public void start(String step, long totalWork) {}

          @Override
          public void advance(long more) {
            done.addAndGet(Math.abs(more));
          }
        };
    return table.run(request, clock, new Deadline(work, done::get));
  }
}
