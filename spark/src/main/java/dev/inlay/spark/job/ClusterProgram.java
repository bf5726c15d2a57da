package dev.inlay.spark.job;

import dev.inlay.cli.Main;
import dev.inlay.spark.bridge.Cluster;
import dev.inlay.spark.bridge.Program;
import java.util.List;

/** Runs a command line with the cluster as its engine. */
public final class ClusterProgram implements Program {
  @Override
  public int run(List<String> words, Cluster cluster) {
    return Main.runInThisProcess(words, ClusterEngine.starter(cluster, ClusterEngine.MAX_BUCKETS));
  }
}
