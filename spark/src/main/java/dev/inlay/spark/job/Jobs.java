package dev.inlay.spark.job;

import dev.inlay.cli.job.Progress;
import dev.inlay.spark.bridge.Cluster;
import dev.inlay.spark.bridge.TaskFailure;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A cluster in Inlay's terms: messages for bytes, its failures, and its ways to stop a run. */
record Jobs(Cluster cluster, Progress progress) {
  long start(Desk desk) {
    progress.start("Waiting for Spark", 0);
    return explained(() -> cluster.start(desk::answer, this::stopIfAsked));
  }

  int cores() {
    return explained(cluster::cores);
  }

  <R> List<R> run(String title, List<? extends Task> tasks, Class<R> result) {
    return decode(explained(() -> cluster.run(title, encode(tasks), this::stopIfAsked)), result);
  }

  List<Task.Written> shuffle(
      String title, Task.Rewrite rewrite, List<Task.Route> tasks, DoubleConsumer done) {
    byte[] shared = Wire.encode(rewrite);
    int parts = rewrite.division().parts();
    return decode(
        explained(() -> cluster.shuffle(title, shared, encode(tasks), parts, done)),
        Task.Written.class);
  }

  private void stopIfAsked(double done) {
    progress.advance(0);
    Parallel.checkpoint();
  }

  /** Divides items into at most so many runs of about equal size, keeping their order. */
  static <T> List<List<T>> divide(List<T> items, ToLongFunction<T> size, int count) {
    double total = (double) items.stream().mapToLong(size).sum();
    List<List<T>> runs = new ArrayList<>();
    long before = 0;
    for (T item : items) {
      if (runs.isEmpty() || (runs.size() < count && before >= total * runs.size() / count)) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(item);
      before += size.applyAsLong(item);
    }
    return runs;
  }

  private static List<byte[]> encode(List<?> tasks) {
    return tasks.stream().map(Wire::encode).toList();
  }

  private static <R> List<R> decode(List<byte[]> results, Class<R> type) {
    return results.stream().map(result -> Wire.decode(result, type)).toList();
  }

  private static <R> R explained(Supplier<R> job) {
    try {
      return job.get();
    } catch (TaskFailure e) {
      String message = String.valueOf(e.getMessage());
      if (!e.kind().isEmpty()) {
        throw new InlayException(InlayException.Kind.valueOf(e.kind()), message, e);
      }
      throw InlayException.failed(
          "Spark gave up: "
              + message.lines().findFirst().orElse("")
              + ". Every row is still in the table. See Spark's log; if executors ran out of memory, raise --executor-memory. Then run again.",
          e);
    }
  }
}
