package dev.inlay.spark.bridge;

import java.util.List;

/** Inlay's command line, on the driver. */
public interface Program {
  /** Returns the exit code. */
  int run(List<String> words, Cluster cluster);
}
