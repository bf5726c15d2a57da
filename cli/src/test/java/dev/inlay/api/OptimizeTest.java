package dev.inlay.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.cli.Folders;
import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptimizeTest {
  @TempDir Path temp;

  @Test
  void plansRunsAndThenHasNothingToDo() throws IOException {
    Path folder = Folders.scattered(temp.resolve("t"));
    String rows = Folders.fingerprint(folder);
    List<String> files = Folders.entries(folder);
    Optimize table = Optimize.table(folder.toString());
    Optimize job =
        table
            .columns("a", "b")
            .targetFileBytes(40_000)
            .maxTime(Duration.ofHours(1))
            .option("--verify");

    Result plan = job.dryRun();
    assertThat(plan.status()).isEqualTo(Result.Status.DRY_RUN);
    assertThat(plan.gain()).isGreaterThan(0.5);
    assertThat(plan.skipRatioAfter()).isEmpty();
    assertThat(Folders.entries(folder)).isEqualTo(files);

    Result run = job.run();
    assertThat(run.status()).isEqualTo(Result.Status.OPTIMIZED);
    assertThat(run.skipRatioAfter().orElseThrow()).isGreaterThan(0.5);
    assertThat(Folders.entries(folder)).hasSize(run.filesAfter());
    assertThat(Folders.fingerprint(folder)).isEqualTo(rows);
    assertThat(table.run().json()).contains("\"status\":\"nothing-to-do\"");
  }

  @Test
  void aLoggedFailureHoldsNoCredential() {
    Map<String, String> settings =
        Map.of("uri", "jdbc:unknown:db?password=hunter2", "warehouse", temp.toString());

    assertThatThrownBy(Optimize.table("db.t").catalog("c", settings)::dryRun)
        .hasMessageContaining("password=***")
        .hasNoCause();
  }

  @Test
  void wrongUseIsRefused() throws IOException {
    Optimize table = Optimize.table(Folders.scattered(temp.resolve("t")).toString());

    assertThatThrownBy(table::run)
        .isInstanceOf(InlayException.class)
        .hasMessageContaining("No keys");
    assertThatThrownBy(() -> table.option("--memory", "1GB")).hasMessageContaining("no option");
    assertThatThrownBy(() -> table.option("--full", "false")).hasMessageContaining("no value");
  }
}
