package dev.inlay.bench;

import dev.inlay.bench.Source.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The commands that rewrite nothing, for which starting is most of the work. */
final class StartUp {
  static final Suite SUITE =
      new Suite(
          "startup",
          "Whole processes, on a local table of 64 files.",
          "case | command | seconds",
          List.of(
              new Suite.Case("help", StartUp::help),
              new Suite.Case("startup-folder", bench -> rows(bench, "zstd", "startup-folder")),
              new Suite.Case("startup-iceberg", bench -> rows(bench, "iceberg", "startup-iceberg")),
              new Suite.Case("startup-delta", bench -> rows(bench, "delta", "startup-delta"))));

  private static final Recipe RECIPE = new Recipe(Design.MIXED, "zstd", 10_000_000, 64, 1);

  private StartUp() {}

  private static List<String> help(Bench bench) throws Exception {
    List<String> command = List.of(bench.launcher(), "--help");
    return List.of(row(bench, "help | `--help`", () -> Bench.seconds(() -> Bench.output(command))));
  }

  private static List<String> rows(Bench bench, String shape, String name) throws Exception {
    List<String> rewrite =
        Shape.named(shape).prepare(bench, bench.source(RECIPE), bench.nextTable());
    String table = rewrite.get(0);
    List<String> explain = List.of("explain", table, "--query=sender BETWEEN 1000 AND 1100");
    List<String> dryRun = Stream.concat(rewrite.stream(), Stream.of("--dry-run")).toList();
    List<String> rows = new ArrayList<>();
    rows.add(
        row(
            bench,
            name + " | `scan`",
            () -> bench.inlay(List.of(), List.of("scan", table)).seconds()));
    rows.add(row(bench, name + " | `explain`", () -> bench.inlay(List.of(), explain).seconds()));
    rows.add(row(bench, name + " | `--dry-run`", () -> ending(bench, dryRun, "dry-run")));
    ending(bench, rewrite, "optimized");
    rows.add(row(bench, name + " | nothing to do", () -> ending(bench, rewrite, "nothing-to-do")));
    return rows;
  }

  private static double ending(Bench bench, List<String> arguments, String status)
      throws Exception {
    Bench.Run run = bench.inlay(List.of(), arguments);
    Bench.expect("Inlay's status", status, run.result().path("status").asText());
    return run.seconds();
  }

  private static String row(Bench bench, String label, Callable<Double> timing) throws Exception {
    return "%s | %.2f".formatted(label, bench.medians(List.of(timing)).get(0));
  }
}
