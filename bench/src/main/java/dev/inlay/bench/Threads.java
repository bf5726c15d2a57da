package dev.inlay.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** What more cores buy. */
final class Threads {
  static final Suite SUITE =
      new Suite(
          "threads",
          """
          A pinned process has as many cores as threads, for its compilers and collector too. \
          `serial` is the share of the one-thread run that Amdahl's law takes to be serial.""",
          "case | rows | threads | pinned | seconds | speed-up | serial",
          List.of(
              of("threads-10m", Shape.named("zstd").recipe()), of("threads-30m", Queries.RECIPE)));

  private Threads() {}

  private static Suite.Case of(String name, Source.Recipe recipe) {
    Shape shape = new Shape(name, recipe, Format.FOLDER, Shape.Task.CLUSTER);
    return new Suite.Case(name, bench -> rows(Rewrites.of(bench, shape)));
  }

  private static List<String> rows(Rewrites rewrites) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    List<Integer> counts = IntStream.of(1, 2, cores).distinct().boxed().toList();
    List<Integer> allowed = allowedCores();
    List<Callable<Double>> timings = new ArrayList<>();
    for (int count : counts) {
      String some = allowed.stream().limit(count).map(String::valueOf).collect(joining(","));
      List<String> prefix = allowed.isEmpty() ? List.of() : List.of("taskset", "-c", some);
      timings.add(() -> rewrites.inlay(prefix, List.of("--threads=" + count)).seconds());
    }
    List<Double> seconds = rewrites.bench().medians(timings);
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < counts.size(); i++) {
      int count = counts.get(i);
      double speedUp = seconds.get(0) / seconds.get(i);
      rows.add(
          "%s | %,d | %d | %s | %.2f | %.2fx | %s"
              .formatted(
                  rewrites.shape().name(),
                  rewrites.source().recipe().rows(),
                  count,
                  allowed.isEmpty() ? "no" : "yes",
                  seconds.get(i),
                  speedUp,
                  count == 1 ? "" : "%.1f%%".formatted(100 * (count / speedUp - 1) / (count - 1))));
    }
    return rows;
  }

  /** The bits of this process's affinity mask, or none without {@code taskset}. */
  private static List<Integer> allowedCores() throws InterruptedException {
    try {
      String answer = Bench.output(List.of("taskset", "-p", "" + ProcessHandle.current().pid()));
      BigInteger mask = new BigInteger(answer.substring(answer.lastIndexOf(' ') + 1), 16);
      return IntStream.range(0, mask.bitLength()).filter(mask::testBit).boxed().toList();
    } catch (IOException noTaskset) {
      return List.of();
    }
  }
}
