package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.report.Screen;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
  private final StringBuilder shown = new StringBuilder();
  private final AtomicLong clock = new AtomicLong();

  /** A million rows in 1,000 seconds. */
  private void rewrite(Screen screen) {
    try (ProgressDisplay progress =
        new ProgressDisplay(screen, shown::append, new Stop(stop -> {}), clock::get)) {
      progress.start("Rewriting", 2_000_000);
      for (int second = 0; second < 1000; second++) {
        clock.addAndGet(1_000_000_000);
        progress.advance(2000);
      }
    }
  }

  @Test
  void redoneWorkKeepsTheRateTrue() {
    try (ProgressDisplay progress =
        new ProgressDisplay(Screen.PLAIN, shown::append, new Stop(stop -> {}), clock::get)) {
      progress.start("Rewriting", 2000);
      clock.addAndGet(100_000_000_000L);
      progress.advance(2000);
      progress.advance(-2000);
      clock.addAndGet(50_000_000_000L);
      progress.advance(1000);
    }
    assertThat(shown).endsWith("Rewriting 50%, 10 rows/s, 50 s left\n");
  }

  @Test
  void logGetsAFewPlainLines() {
    rewrite(Screen.PLAIN);
    assertThat(shown.toString().lines())
        .hasSize(11)
        .startsWith("Rewriting 1,000,000 rows...", "Rewriting 10%, 1.0k rows/s, 15 min left");
  }

  @Test
  void terminalGetsOneLineThatIsErased() {
    rewrite(new Screen(80, false));
    assertThat(shown)
        .contains("\r\033[KRewriting [##########----------] 50%, 1.0k rows/s, 8 min 20 s left\r")
        .doesNotContain("\n")
        .endsWith("\r\033[K");
  }

  @Test
  void barNeverWraps() {
    rewrite(new Screen(30, false));
    assertThat(shown.toString().split("\r\033\\[K", -1)).allMatch(line -> line.length() < 30);
  }
}
