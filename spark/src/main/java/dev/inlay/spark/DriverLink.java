package dev.inlay.spark;

import static java.util.Objects.requireNonNull;

import dev.inlay.spark.bridge.Executor;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.jspecify.annotations.Nullable;

/** Lets tasks put questions to the driver. A plugin is Spark's one public way to do that. */
public final class DriverLink implements SparkPlugin {
  private static final CompletableFuture<Integer> CORES_PER_EXECUTOR = new CompletableFuture<>();
  private static volatile @Nullable UnaryOperator<byte[]> desk;
  private static volatile @Nullable PluginContext executorContext;

  static void answerWith(UnaryOperator<byte[]> answers) {
    desk = answers;
  }

  /** Waits for the first executor. A standalone cluster states this number nowhere else. */
  static int coresPerExecutor() {
    return CORES_PER_EXECUTOR.join();
  }

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext spark, PluginContext context) {
        spark.addSparkListener(
            new SparkListener() {
              @Override
              public void onExecutorAdded(SparkListenerExecutorAdded event) {
                CORES_PER_EXECUTOR.complete(event.executorInfo().totalCores());
              }
            });
        return Map.of();
      }

      @Override
      public Object receive(Object question) {
        return requireNonNull(desk).apply((byte[]) question);
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext context, Map<String, String> fromDriver) {
        executorContext = context;
      }
    };
  }

  /** The executor of this process. */
  record Host(Path tempDirectory) implements Executor {
    @Override
    public byte[] ask(byte[] question) {
      try {
        return (byte[]) requireNonNull(executorContext).ask(question);
      } catch (Exception e) {
        throw new IllegalStateException("the driver did not answer: " + e, e);
      }
    }

    @Override
    public boolean isCancelled() {
      return TaskContext.get().isInterrupted();
    }
  }
}
