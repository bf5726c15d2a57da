package dev.inlay.spark.bridge;

import java.nio.file.Path;

/** What {@link Tasks} get from the process that they run in. */
public interface Executor {
  /** Waits for the driver's answer. */
  byte[] ask(byte[] question);

  Path tempDirectory();

  /** Whether the result of this thread's task is no longer wanted. */
  boolean isCancelled();
}
