package dev.inlay.bench;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
    name = "bench/run",
    sortOptions = false,
    description = "Times Inlay beside its peers. Prints Markdown, and its progress on stderr.")
final class Options {
  enum Peer {
    DUCKDB,
    ICEBERG,
    DELTA,
    NONE
  }

  private static final Path CACHE =
      Path.of(
          System.getenv()
              .getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
          "inlay");

  @Parameters(paramLabel = "NAME", description = "Cases and suites. Default: all.")
  List<String> names = List.of();

  @Option(names = "--runs", paramLabel = "N", description = "Runs to a median. Default: 3.")
  int runs = 3;

  @Option(names = "--scale", paramLabel = "X", description = "Multiplies the rows. Default: 1.")
  double scale = 1;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "PEER",
      defaultValue = "duckdb",
      description = "Of the rewrites: duckdb (the default), Spark's iceberg and delta, or none.")
  List<Peer> peers = List.of();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keeps the tables. Default: ${DEFAULT-VALUE}")
  Path data = CACHE.resolve("bench");

  @Option(names = "--minio", paramLabel = "PROGRAM", description = "Default: ${DEFAULT-VALUE}")
  Path minio = CACHE.resolve("minio/bin/minio");

  @Option(
      names = "--make",
      description =
          "Only makes a fresh table for each local rewrite case, and prints Inlay's command.")
  boolean make;

  @Option(names = "--list", description = "Lists the suites and their cases.")
  boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;
}
