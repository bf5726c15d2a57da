package dev.inlay.bench;

import dev.inlay.bench.Options.Peer;
import dev.inlay.bench.Shape.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Inlay and its peers take turns at rewriting one shape. */
record Rewrites(Bench bench, Shape shape, Source source) {
  static final Suite SUITE =
      new Suite(
          "rewrite",
          """
          Inlay is timed as a whole process, a peer for its statement alone. `ratio` is the time over \
          Inlay's. `read` is the share of rows in the row groups that a filter for 1% of a key \
          admits. DuckDB always sorts local files and commits nothing. Spark has no memory limit.""",
          "case | rows | input MB | tool | seconds | range | ratio | files | output MB | read",
          Shape.ALL.stream()
              .map(shape -> new Suite.Case(shape.name(), bench -> of(bench, shape).rows()))
              .toList());

  record Outcome(double seconds, List<Path> files) {}

  static Rewrites of(Bench bench, Shape shape) throws Exception {
    return new Rewrites(bench, shape, bench.source(shape.recipe()));
  }

  private List<String> rows() throws Exception {
    String checksum = source.checksum(source.files(), shape.liveRows());
    Map<String, Callable<Outcome>> tools = tools();
    Map<String, List<Double>> times = new LinkedHashMap<>();
    Map<String, String> outputs = new LinkedHashMap<>();
    for (int run = 0; run < bench.options.runs; run++) {
      for (var tool : tools.entrySet()) {
        String name = tool.getKey();
        Outcome outcome = tool.getValue().call();
        System.err.printf("%s, %s: %.2f s%n", shape.name(), name, outcome.seconds());
        times.computeIfAbsent(name, key -> new ArrayList<>()).add(outcome.seconds());
        if (run == 0) {
          List<Path> files = outcome.files();
          Bench.expect("The rows after " + name, checksum, source.checksum(files, "true"));
          outputs.put(
              name,
              "%d | %.1f | %.1f%%"
                  .formatted(files.size(), Disk.bytes(files) / 1e6, 100 * source.shareRead(files)));
        }
      }
    }
    double inlay = Bench.median(times.values().iterator().next());
    List<String> rows = new ArrayList<>();
    times.forEach(
        (name, seconds) ->
            rows.add(
                "%s | %,d | %.0f | %s | %.2f | %.2f-%.2f | %.2fx | %s"
                    .formatted(
                        shape.name(),
                        source.recipe().rows(),
                        Disk.bytes(source.files()) / 1e6,
                        name,
                        Bench.median(seconds),
                        Collections.min(seconds),
                        Collections.max(seconds),
                        Bench.median(seconds) / inlay,
                        outputs.get(name))));
    return rows;
  }

  /** Inlay first, then the chosen peers that can do the same job. */
  private Map<String, Callable<Outcome>> tools() {
    List<Peer> peers = bench.options.peers;
    boolean forSpark = shape.task() != Task.PARTITION && shape.format() != Format.ICEBERG_ON_S3;
    boolean deletes = shape.format() == Format.ICEBERG_WITH_DELETES;
    Map<String, Callable<Outcome>> tools = new LinkedHashMap<>();
    tools.put("Inlay", () -> inlay(List.of(), List.of()));
    if (peers.contains(Peer.DUCKDB)) {
      tools.put("DuckDB", this::duckDb);
    }
    if (peers.contains(Peer.ICEBERG) && forSpark) {
      tools.put("Spark Iceberg", () -> sparkIceberg(deletes ? shape.format() : Format.ICEBERG));
    }
    if (peers.contains(Peer.DELTA) && forSpark && !deletes && shape.task() != Task.SORT) {
      tools.put("Spark Delta", this::sparkDelta);
    }
    return tools;
  }

  Outcome inlay(List<String> prefix, List<String> moreArguments) throws Exception {
    Path table = bench.nextTable();
    List<String> arguments = shape.prepare(bench, source, table);
    arguments.addAll(moreArguments);
    Bench.Run run = bench.inlay(prefix, arguments);
    Bench.expect(
        "The files that Inlay rewrote",
        source.files().size(),
        run.result().at("/files/rewritten").asInt());
    return new Outcome(run.seconds(), shape.result(bench, table));
  }

  /** Writes one file, unless the rows have partitions. */
  Outcome duckDb() throws Exception {
    Path table = bench.nextTable();
    String partition =
        source.partitioned()
            ? Source.PARTITION
            : shape.task() == Task.PARTITION ? Shape.NEW_PARTITION : "";
    Path target = partition.isEmpty() ? table.resolveSibling("sorted.parquet") : table;
    String copy =
        "COPY (SELECT * FROM %s WHERE %s ORDER BY %s) TO %s (FORMAT parquet, COMPRESSION %s %s)"
            .formatted(
                source.scan(source.files()),
                shape.liveRows(),
                partition.isEmpty() ? source.keyList() : partition + "," + source.keyList(),
                Duck.quote(target),
                source.recipe().codec(),
                partition.isEmpty() ? "" : ", WRITE_PARTITION_COLUMNS, PARTITION_BY " + partition);
    try (Duck duck = new Duck()) {
      duck.run("SET temp_directory = " + Duck.quote(table.resolveSibling("spill")));
      if (shape.task() == Task.SPILL) {
        duck.run("SET memory_limit = " + Duck.quote(Shape.SPILL_MEMORY));
      }
      return new Outcome(Bench.seconds(() -> duck.run(copy)), Disk.parquetFiles(target));
    }
  }

  private Outcome sparkIceberg(Format format) throws Exception {
    Path table = bench.nextTable();
    format.create(bench, source, table);
    double seconds =
        bench
            .spark()
            .rewriteIceberg(source, table, shape.task() == Task.SORT, Shape.fileBytes(source));
    return new Outcome(seconds, format.dataFiles(bench, table));
  }

  private Outcome sparkDelta() throws Exception {
    Path table = bench.nextTable();
    DeltaTables.create(source, table);
    double seconds = bench.spark().optimizeDelta(source, table, Shape.fileBytes(source));
    return new Outcome(seconds, DeltaTables.dataFiles(table));
  }
}
