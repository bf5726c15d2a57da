package dev.inlay.spark;

import org.apache.spark.SparkConf;

/** Spark's settings: Inlay's defaults for them, and what they leave a task. */
record Settings(SparkConf conf) {
  private static final String MEMORY_FRACTION = "spark.memory.fraction";

  /** What Spark keeps of every heap for itself. */
  private static final long RESERVED_BYTES = 300 << 20;

  /** The rest is the collector's elbow room. */
  private static final double USABLE_SHARE = 0.8;

  SparkConf withDefaults() {
    conf.setIfMissing("spark.app.name", "Inlay")
        .set("spark.plugins", conf.get("spark.plugins", "") + "," + DriverLink.class.getName())
        // Inlay's buffers lie outside the memory that Spark manages, and nothing is cached.
        .setIfMissing(MEMORY_FRACTION, "0.25")
        // Samples are sized by the driver's heap already.
        .setIfMissing("spark.driver.maxResultSize", "0")
        // A part's rows come from everywhere, so no executor is worth waiting for.
        .setIfMissing("spark.shuffle.reduceLocality.enabled", "false")
        .setIfMissing("spark.ui.showConsoleProgress", "false")
        // Under another locale, Java cannot open a path that is not ASCII.
        .setIfMissing("spark.executorEnv.LC_ALL", "C.UTF-8")
        // The codecs pin arrays, and by default a collection gives up waiting for them too soon.
        .setIfMissing(
            "spark.executor.defaultJavaOptions",
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=1000");
    if (Settings.class.getResource("/log4j2.properties") == null) {
      conf.setIfMissing("spark.log.level", "WARN");
    }
    return conf;
  }

  long taskBytes(long heapBytes, int coresPerExecutor) {
    double unmanaged = (heapBytes - RESERVED_BYTES) * (1 - conf.getDouble(MEMORY_FRACTION, 0));
    return (long) (unmanaged * USABLE_SHARE / tasks(coresPerExecutor));
  }

  /** At least those that are there. */
  int tasksAtOnce(int presentCores, int coresPerExecutor) {
    int executors =
        Math.max(
            conf.getInt("spark.executor.instances", 0),
            conf.getInt("spark.dynamicAllocation.maxExecutors", 0));
    long askedFor =
        Math.max(conf.getInt("spark.cores.max", 0), (long) executors * coresPerExecutor);
    return tasks((int) Math.min(Short.MAX_VALUE, Math.max(presentCores, askedFor)));
  }

  private int tasks(int cores) {
    return Math.max(1, cores / conf.getInt("spark.task.cpus", 1));
  }
}
