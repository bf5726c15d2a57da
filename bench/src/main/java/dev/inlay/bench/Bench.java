package dev.inlay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the suites share: the options, the folders, the servers, and a way to run Inlay. */
final class Bench implements AutoCloseable {
  interface Action {
    void run() throws Exception;
  }

  /** A finished run of Inlay, with its JSON. */
  record Run(double seconds, JsonNode result) {}

  final Options options;
  private final Path root = Path.of(System.getProperty("inlay.root", "..")).toAbsolutePath();
  private final Path work;
  private int folders;
  private @Nullable Spark spark;
  private @Nullable Minio minio;

  Bench(Options options) throws IOException {
    this.options = options;
    // Beside the cache, since hard links cannot leave a filesystem.
    work = Files.createTempDirectory(Files.createDirectories(options.data), "work-").toRealPath();
  }

  Source source(Source.Recipe recipe) throws Exception {
    return Source.of(recipe.scaled(options.scale), options.data.toRealPath());
  }

  /** Removes the earlier tables, and names a place for the next. Spark caches tables by name. */
  Path nextTable() throws IOException {
    Path tables = work.resolve("warehouse/db");
    Disk.delete(tables);
    return Files.createDirectories(tables).resolve("t" + folders++);
  }

  Spark spark() throws IOException, InterruptedException {
    if (spark == null) {
      spark =
          Spark.start(
              root,
              work.resolve("spark"),
              work.resolve("warehouse"),
              work.resolveSibling("spark.log"));
    }
    return spark;
  }

  String sparkVersions() {
    return spark == null ? "" : ", " + spark.versions();
  }

  Minio minio() throws IOException, InterruptedException {
    if (minio == null) {
      minio = Minio.start(options.minio, work.resolve("minio"));
    }
    return minio;
  }

  String launcher() {
    return root.resolve("bin/optimize").toString();
  }

  /** Times the whole process. The prefix is a command such as {@code taskset}, or empty. */
  Run inlay(List<String> prefix, List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(prefix);
    command.add(launcher());
    command.addAll(arguments);
    command.addAll(List.of("--json", "--quiet"));
    long start = System.nanoTime();
    String json = output(command);
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Run(seconds, new ObjectMapper().readTree(json));
  }

  static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command.get(0) + " failed: " + output);
    }
    return output.strip();
  }

  static double seconds(Action action) throws Exception {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Runs the worker once on each core. */
  static void onAllCores(Action worker) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    Callable<Boolean> task =
        () -> {
          worker.run();
          return true;
        };
    try {
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(cores, task))) {
        done.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  /** Lets the timings take turns, so that a drift in the machine's speed hits all alike. */
  List<Double> medians(List<Callable<Double>> timings) throws Exception {
    List<List<Double>> seconds =
        timings.stream().<List<Double>>map(each -> new ArrayList<>()).toList();
    for (int run = 0; run < options.runs; run++) {
      for (int i = 0; i < timings.size(); i++) {
        seconds.get(i).add(timings.get(i).call());
      }
    }
    return seconds.stream().map(Bench::median).toList();
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(
          "%s: expected %s, but got %s".formatted(what, expected, actual));
    }
  }

  @Override
  public void close() throws IOException {
    if (spark != null) {
      spark.close();
    }
    if (minio != null) {
      minio.close();
    }
    Disk.delete(work);
  }
}
