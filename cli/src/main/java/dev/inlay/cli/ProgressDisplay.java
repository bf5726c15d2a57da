package dev.inlay.cli;

import dev.inlay.cli.job.Progress;
import dev.inlay.cli.report.Screen;
import dev.inlay.cli.report.Units;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Shows progress as a bar on a terminal, and as a few plain lines in a log. It also ends a run that
 * was told to stop.
 */
final class ProgressDisplay implements Progress, AutoCloseable {
  private static final Duration REDRAW_INTERVAL = Duration.ofMillis(100);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(30);

  /** Before this, the rate says more about the JIT compiler than about the run. */
  private static final Duration WARM_UP = Duration.ofSeconds(1);

  /** The job counts a row when it is routed and again when it is written. */
  private static final int WORK_PER_ROW = 2;

  private static final int LOG_STEP_PERCENT = 10;
  private static final int BAR_WIDTH = 24;
  private static final String ERASE_LINE = "\r\033[K";

  private final Screen screen;
  private final Consumer<String> output;
  private final Stop stop;
  private final LongSupplier nanoTime;
  private String step = "";
  private long total;
  private long done;

  /** Includes the work that was taken back, which took time too. */
  private long worked;

  private long startedAt;
  private long shownAt;
  private long shownPercent;

  ProgressDisplay(Screen screen, Consumer<String> output, Stop stop, LongSupplier nanoTime) {
    this.screen = screen;
    this.output = output;
    this.stop = stop;
    this.nanoTime = nanoTime;
  }

  @Override
  public synchronized void start(String step, long totalWork) {
    stop.throwIfRequested();
    this.step = step;
    total = totalWork;
    done = 0;
    worked = 0;
    shownPercent = 0;
    startedAt = nanoTime.getAsLong();
    shownAt = startedAt;
    show(step + (total > 0 ? " " + Units.count(total / WORK_PER_ROW, "row") : "") + "...");
  }

  @Override
  public synchronized void advance(long work) {
    stop.throwIfRequested();
    done += work;
    worked += Math.max(0, work);
    if (work < 0) {
      shownPercent = 0;
    }
    long now = nanoTime.getAsLong();
    long percent = total == 0 ? 0 : Math.max(0, Math.min(100, 100 * done / total));
    boolean due =
        screen.isTerminal()
            ? now - shownAt >= REDRAW_INTERVAL.toNanos()
            : now - shownAt >= LOG_INTERVAL.toNanos() && percent >= shownPercent + LOG_STEP_PERCENT;
    if (due && total > 0) {
      shownAt = now;
      shownPercent = percent;
      show(
          step
              + " "
              + (screen.isTerminal() ? bar(percent) : "")
              + percent
              + "%"
              + pace(now - startedAt));
    }
  }

  private String bar(long percent) {
    int width = Math.min(BAR_WIDTH, screen.columns() / 4);
    int filled = (int) (width * percent / 100);
    return "[" + "#".repeat(filled) + "-".repeat(width - filled) + "] ";
  }

  private String pace(long nanos) {
    if (nanos < WARM_UP.toNanos() || worked == 0) {
      return "";
    }
    double workPerSecond = worked * 1e9 / nanos;
    Duration left = Duration.ofSeconds((long) Math.ceil(Math.max(0, total - done) / workPerSecond));
    return ", "
        + Units.brief(Math.round(workPerSecond / WORK_PER_ROW))
        + " rows/s, "
        + Units.time(left)
        + " left";
  }

  /** A line that wrapped could not be erased. */
  private void show(String line) {
    output.accept(
        screen.isTerminal()
            ? ERASE_LINE + line.substring(0, Math.min(line.length(), screen.columns() - 1))
            : line + "\n");
  }

  @Override
  public synchronized void close() {
    if (screen.isTerminal() && !step.isEmpty()) {
      output.accept(ERASE_LINE);
    }
  }
}
