package dev.inlay.spark;

import java.io.File;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Kills the first executor that has written files, before it can tell the driver. Its share of the
 * shuffle goes with it.
 */
public final class ExecutorKiller implements SparkPlugin {
  /** Names a folder that the victim creates. */
  static final String MARK = "spark.inlay.test.killed";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      private File mark;
      private TaskContext task;

      @Override
      public void init(PluginContext context, Map<String, String> fromDriver) {
        mark = new File(context.conf().get(MARK));
      }

      @Override
      public void onTaskStart() {
        task = TaskContext.get();
      }

      @Override
      public void onTaskSucceeded() {
        if (task.taskMetrics().shuffleReadMetrics().recordsRead() > 0 && mark.mkdir()) {
          Runtime.getRuntime().halt(137);
        }
      }
    };
  }
}
