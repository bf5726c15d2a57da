package dev.inlay.spark;

import dev.inlay.spark.bridge.Cluster;
import dev.inlay.spark.bridge.Program;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.SparkConf;

/** What spark-submit starts: the command line of bin/optimize, with the rewrite on a cluster. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] words) {
    // Spark shows this property in its UI and event log, and the words may hold credentials.
    System.setProperty("sun.java.command", SparkMain.class.getName());
    System.getProperties().putIfAbsent("inlay.program", Isolation.jar().toString());
    int exitCode = run(List.of(words));
    // YARN takes any call of exit for a failure.
    if (exitCode != 0) {
      System.exit(exitCode);
    }
  }

  private static int run(List<String> words) {
    SparkConf conf = new SparkConf();
    Program program;
    try {
      program = Isolation.of(conf).program();
    } catch (UncheckedIOException e) {
      System.err.println("Error: " + e.getMessage());
      return 1;
    }
    try (SparkCluster cluster = new SparkCluster(conf)) {
      return program.run(words, Isolation.lend(Cluster.class, cluster));
    }
  }
}
