package dev.inlay.cli.job;

import dev.inlay.table.Parallel;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The end of a maintenance window, which several runs may share. Planning and rewriting stop a
 * little before it, so that what is finished can still be committed. A commit is never cut short.
 */
public final class Deadline {
  public static final Deadline NONE = new Deadline(Long.MAX_VALUE, () -> 0);

  private static final int WINDOWS_PER_RESERVE = 10;
  private static final Duration LONGEST_RESERVE = Duration.ofMinutes(2);

  /** Well below the usual rate, so that a group of the size that follows fits into the window. */
  private static final double SLOW_BYTES_PER_THREAD_SECOND = 5e6;

  /** Smaller groups would cost the layout more than they save in lost work. */
  private static final long LEAST_GROUP_BYTES = 4_000_000_000L;

  private static final int LEAST_GROUP_FILES = 8;

  /** Chains of causes can be circular. */
  private static final int CAUSES_SEARCHED = 20;

  private final long windowNanos;
  private final LongSupplier nanoTime;
  private final long start;

  private static final class Reached extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  Deadline(long windowNanos, LongSupplier nanoTime) {
    this.windowNanos = windowNanos;
    this.nanoTime = nanoTime;
    start = nanoTime.getAsLong();
  }

  public static Deadline after(Duration window) {
    return new Deadline(window.toNanos(), System::nanoTime);
  }

  /** Whether all that is left is the reserve for committing. */
  public boolean isNear() {
    return leftNanos() <= Math.min(windowNanos / WINDOWS_PER_RESERVE, LONGEST_RESERVE.toNanos());
  }

  private long leftNanos() {
    return windowNanos - (nanoTime.getAsLong() - start);
  }

  /** Without this, a group that takes longer than the window would be given up every night. */
  long groupBytes(int threads, long targetFileBytes) {
    return Math.max(
        Math.max(LEAST_GROUP_BYTES, LEAST_GROUP_FILES * targetFileBytes),
        (long) (windowNanos / 1e9 * threads * SLOW_BYTES_PER_THREAD_SECOND));
  }

  /** Does work that may be dropped at any point. Empty if the reserve was reached first. */
  <R> Optional<R> beforeReserve(Supplier<R> work) {
    return attempt(() -> stopIf(isNear()), work);
  }

  /** The same for work that follows the last commit, and may use the reserve up. */
  <R> Optional<R> beforeEnd(Supplier<R> work) {
    return attempt(() -> stopIf(leftNanos() <= 0), work);
  }

  /** For work under {@link #beforeReserve}: also stops a long task between its batches. */
  Progress watching(Progress progress) {
    return new Progress() {
      @Override
      public void start(String step, long totalWork) {
        progress.start(step, totalWork);
      }

      @Override
      public void advance(long work) {
        progress.advance(work);
        stopIf(isNear());
      }
    };
  }

  private static void stopIf(boolean due) {
    if (due) {
      throw new Reached();
    }
  }

  private static <R> Optional<R> attempt(Runnable checkpoint, Supplier<R> work) {
    try {
      checkpoint.run();
      return Optional.of(Parallel.cancellable(checkpoint, work));
    } catch (RuntimeException e) {
      if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .limit(CAUSES_SEARCHED)
          .noneMatch(Reached.class::isInstance)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
