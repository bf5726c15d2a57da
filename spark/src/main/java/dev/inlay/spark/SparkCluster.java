package dev.inlay.spark;

import static java.util.Objects.requireNonNull;

import dev.inlay.spark.bridge.Cluster;
import dev.inlay.spark.bridge.TaskFailure;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkJobInfo;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.JavaSparkStatusTracker;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** One Spark application, which starts only when there is something to plan. */
final class SparkCluster implements Cluster, AutoCloseable {
  private static final long POLL_MILLIS = 200;

  /** A cancelled task gets a few seconds to take its files back. */
  private static final int POLLS_FOR_CANCELLED_TASKS = 25;

  private final Settings settings;

  /** Inlay silences the process's stream, and Spark's log takes the one that it finds. */
  private final PrintStream log = System.err;

  private volatile @Nullable JavaSparkContext started;

  SparkCluster(SparkConf conf) {
    settings = new Settings(conf);
  }

  @Override
  public long start(UnaryOperator<byte[]> desk, DoubleConsumer progress) {
    DriverLink.answerWith(Isolation.of(settings.conf()).borrow(UnaryOperator.class, desk));
    PrintStream silent = System.err;
    System.setErr(log);
    try {
      if (started == null) {
        started = new JavaSparkContext(settings.withDefaults());
      }
    } catch (Exception e) {
      throw failure(e);
    } finally {
      System.setErr(silent);
    }
    long heapBytes =
        collect("Wait for an executor", Stages.heapBytes(each(List.of(new byte[0]))), progress)
            .get(0);
    return settings.taskBytes(heapBytes, DriverLink.coresPerExecutor());
  }

  @Override
  public int cores() {
    return settings.tasksAtOnce(spark().defaultParallelism(), DriverLink.coresPerExecutor());
  }

  @Override
  public List<byte[]> run(String title, List<byte[]> tasks, DoubleConsumer progress) {
    return collect(title, Stages.run(each(tasks)), progress);
  }

  @Override
  public List<byte[]> shuffle(
      String title, byte[] shared, List<byte[]> tasks, int parts, DoubleConsumer progress) {
    Broadcast<byte[]> broadcast = spark().broadcast(shared);
    JavaRDD<byte[]> written = Stages.shuffle(each(tasks), broadcast, parts);
    List<byte[]> results = collect(title, written, progress);
    // Left to the collector, a run's shuffle files could pile up to the size of the table.
    written.rdd().cleanShuffleDependencies(false);
    broadcast.unpersist(false);
    return results;
  }

  private JavaSparkContext spark() {
    JavaSparkContext spark = requireNonNull(started);
    if (spark.sc().isStopped()) {
      throw new TaskFailure("", "its application was stopped");
    }
    return spark;
  }

  private JavaRDD<byte[]> each(List<byte[]> tasks) {
    return spark().parallelize(tasks, tasks.size());
  }

  private <T> List<T> collect(String title, JavaRDD<T> results, DoubleConsumer progress) {
    spark().setJobDescription(title);
    JavaFutureAction<List<T>> job = results.collectAsync();
    try {
      while (true) {
        try {
          return job.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          progress.accept(shareDone(job));
        }
      }
    } catch (ExecutionException e) {
      throw failure(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    } finally {
      job.cancel(true);
    }
  }

  private double shareDone(JavaFutureAction<?> job) {
    JavaSparkStatusTracker status = spark().statusTracker();
    SparkJobInfo info = status.getJobInfo(job.jobIds().get(0));
    return Arrays.stream(info == null ? new int[0] : info.stageIds())
        .mapToObj(status::getStageInfo)
        .mapToDouble(
            stage -> stage == null ? 0 : (double) stage.numCompletedTasks() / stage.numTasks())
        .average()
        .orElse(0);
  }

  private static TaskFailure failure(Throwable thrown) {
    return thrown.getCause() instanceof TaskFailure failure
        ? failure
        : new TaskFailure("", Objects.toString(thrown.getMessage(), thrown.toString()));
  }

  @Override
  public void close() {
    JavaSparkContext spark = started;
    if (spark != null) {
      for (int poll = 0; poll < POLLS_FOR_CANCELLED_TASKS && hasRunningTasks(spark); poll++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
      }
      spark.close();
    }
  }

  private static boolean hasRunningTasks(JavaSparkContext spark) {
    return !spark.sc().isStopped()
        && Arrays.stream(spark.sc().statusTracker().getExecutorInfos())
            .anyMatch(executor -> executor.numRunningTasks() > 0);
  }
}
