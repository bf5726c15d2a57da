package dev.inlay.spark.bridge;

import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;

/**
 * Runs {@link Tasks} on executors, any of them more than once, and returns one result for each.
 * Thread-safe once started.
 *
 * <p>While a call waits, {@code progress} often hears the share that is done, and may throw to
 * cancel. A task that keeps failing ends the call with a {@link TaskFailure}.
 */
public interface Cluster {
  /**
   * Waits for an executor, and returns the heap that each task may use. Called for each table.
   *
   * @param desk answers {@link Executor#ask}, one question at a time
   */
  long start(UnaryOperator<byte[]> desk, DoubleConsumer progress);

  /** The tasks that can run at once, now or when the executors that were asked for are there. */
  int cores();

  /** Calls {@link Tasks#run} for each task. */
  List<byte[]> run(String title, List<byte[]> tasks, DoubleConsumer progress);

  /** Calls {@link Tasks#route} for each task, and then {@link Tasks#write} for each part. */
  List<byte[]> shuffle(
      String title, byte[] shared, List<byte[]> tasks, int parts, DoubleConsumer progress);
}
