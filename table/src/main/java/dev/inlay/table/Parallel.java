package dev.inlay.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs numbered tasks on a fixed number of threads, the caller's among them. */
public final class Parallel {
  private static final ThreadLocal<@Nullable Runnable> CHECKPOINT = new ThreadLocal<>();

  private Parallel() {}

  /** One piece of work. No two tasks run at once with the same {@code worker}. */
  public interface Task {
    void run(int worker, int index);
  }

  /**
   * Does some work, and runs a checkpoint before each of its tasks, however deeply nested. The
   * checkpoint cancels the work by throwing. An interrupt would close the files that hold locks.
   */
  public static <R> R cancellable(Runnable checkpoint, Supplier<R> work) {
    Runnable outer = CHECKPOINT.get();
    CHECKPOINT.set(checkpoint);
    try {
      return work.get();
    } finally {
      CHECKPOINT.set(outer);
    }
  }

  /** For work under {@link #cancellable} that waits, rather than starting tasks. */
  public static void checkpoint() {
    Runnable checkpoint = CHECKPOINT.get();
    if (checkpoint != null) {
      checkpoint.run();
    }
  }

  /**
   * Starts tasks in order and none after a failure, which is rethrown once all threads have ended.
   */
  public static void run(int tasks, int threads, Task task) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable checkpoint = CHECKPOINT.get();
    IntConsumer work =
        worker -> {
          try {
            CHECKPOINT.set(checkpoint);
            int index;
            while (failure.get() == null && (index = next.getAndIncrement()) < tasks) {
              checkpoint();
              task.run(worker, index);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<Thread> others = new ArrayList<>();
    for (int worker = 1; worker < Math.min(threads, tasks); worker++) {
      int id = worker;
      Thread thread = new Thread(() -> work.accept(id), "inlay-" + id);
      thread.start();
      others.add(thread);
    }
    work.accept(0);
    others.forEach(Parallel::join);
    Throwable thrown = failure.get();
    if (thrown instanceof Error error) {
      throw error;
    } else if (thrown instanceof RuntimeException exception) {
      throw exception;
    }
  }

  /** Applies a function to every item and returns the results in the items' order. */
  public static <T, R> List<R> map(List<T> items, int threads, Function<T, R> function) {
    List<R> results = new ArrayList<>(Collections.nCopies(items.size(), null));
    run(
        items.size(),
        threads,
        (worker, index) -> results.set(index, function.apply(items.get(index))));
    return results;
  }

  /** Waits through interrupts: a task left running could write after its caller has cleaned up. */
  private static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
