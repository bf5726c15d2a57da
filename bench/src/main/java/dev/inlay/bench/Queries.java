package dev.inlay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/** Queries on one Delta table, as Inlay lays it out and as liquid clustering does. */
record Queries(Bench bench, Path inlay, Path liquid) {
  static final Source.Recipe RECIPE = Shape.recipe(Design.MIXED, "zstd", 30_000_000);
  static final Suite SUITE =
      new Suite(
          "queries",
          """
          Means for one query, from a warm page cache. A filter is tried at five places. MB are what \
          the engine's process read (Linux only). A ratio is Inlay's figure over liquid clustering's.""",
          "engine | query | Inlay ms | liquid ms | ratio | Inlay MB | liquid MB | ratio",
          List.of(
              new Suite.Case("queries-duckdb", bench -> of(bench).inDuckDb()),
              new Suite.Case("queries-spark", bench -> of(bench).inSpark())));

  private static final long FILE_BYTES = 64_000_000;
  private static final String SELECT =
      "SELECT count(*), sum(grams), sum(postage), max(barcode), max(town), max(id), max(sender),"
          + " max(service), max(distance), max(delivered_on) FROM %s WHERE %s";

  private interface Engine {
    String answer(String query) throws Exception;
  }

  /** One layout's costs, run by run, for one kind of query. */
  private record Costs(List<Double> millis, List<Double> megabytes) {
    Costs() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  private static Queries of(Bench bench) throws Exception {
    Source source = bench.source(RECIPE);
    long fileBytes = Math.max(2048, Math.round(FILE_BYTES * Math.min(1, bench.options.scale)));
    // Clustering takes Spark minutes, so its result is kept beside the source.
    Path liquid = Path.of(source.folder() + "-liquid-" + fileBytes);
    if (!Files.exists(liquid)) {
      Path draft = bench.nextTable();
      DeltaTables.create(source, draft);
      System.err.println("Clustering " + liquid);
      bench.spark().optimizeDelta(source, draft, fileBytes);
      Files.move(draft, liquid);
    }
    Path inlay = bench.nextTable();
    DeltaTables.create(source, inlay);
    bench.inlay(
        List.of(),
        List.of(
            "--table=" + inlay,
            "--columns=" + source.keyList(),
            "--target-file-size=" + fileBytes,
            "--full"));
    return new Queries(bench, inlay, liquid);
  }

  private static Map<String, List<String>> filters() {
    Map<String, List<String>> filters = new LinkedHashMap<>();
    filters.put("one sender", atFivePlaces(place -> "sender = " + sender(place)));
    filters.put("1% by sender", atFivePlaces(place -> senders(place, 0.01)));
    filters.put("one day", atFivePlaces(place -> days(place, 1)));
    filters.put(
        "5% by sender, one week",
        atFivePlaces(place -> senders(place, 0.05) + " AND " + days((place + 0.4) % 1, 7)));
    filters.put("full scan", List.of("true"));
    return filters;
  }

  private static List<String> atFivePlaces(DoubleFunction<String> filter) {
    return DoubleStream.of(0.13, 0.31, 0.47, 0.69, 0.88).mapToObj(filter).toList();
  }

  /** The sender below whom this share of the rows lies. */
  private static long sender(double share) {
    return (long) (2_000_000 * Math.pow(share, 3));
  }

  private static String senders(double from, double share) {
    return "sender BETWEEN %d AND %d".formatted(sender(from), sender(from + share));
  }

  private static String days(double from, int days) {
    LocalDate first = LocalDate.ofYearDay(2025, 1 + (int) (365 * from));
    return "posted_at >= '%s' AND posted_at < '%s'".formatted(first, first.plusDays(days));
  }

  private List<String> inDuckDb() throws Exception {
    List<String> tables = new ArrayList<>();
    for (Path table : List.of(inlay, liquid)) {
      tables.add("read_parquet(" + Duck.list(DeltaTables.dataFiles(table)) + ")");
    }
    try (Duck duck = new Duck()) {
      return rows("DuckDB", duck::row, ProcessHandle.current().pid(), tables);
    }
  }

  private List<String> inSpark() throws Exception {
    Spark spark = bench.spark();
    return rows(
        "Spark",
        spark::sql,
        spark.process().pid(),
        List.of(Spark.delta(inlay), Spark.delta(liquid)));
  }

  private List<String> rows(String name, Engine engine, long pid, List<String> tables)
      throws Exception {
    List<String> rows = new ArrayList<>();
    rows.add("%s | the table | | | | %s | %s |".formatted(name, describe(inlay), describe(liquid)));
    for (var kind : filters().entrySet()) {
      List<String> filters = kind.getValue();
      // This also warms up the engine.
      Bench.expect(
          "The answers on Inlay's layout",
          answers(engine, tables.get(1), filters),
          answers(engine, tables.get(0), filters));
      List<Costs> costs = List.of(new Costs(), new Costs());
      for (int turn = 0; turn < 2 * bench.options.runs; turn++) {
        String table = tables.get(turn % 2);
        double before = megabytesRead(pid);
        double seconds = Bench.seconds(() -> answers(engine, table, filters));
        costs.get(turn % 2).millis().add(1000 * seconds / filters.size());
        costs.get(turn % 2).megabytes().add((megabytesRead(pid) - before) / filters.size());
      }
      rows.add(
          String.join(
              " | ",
              name,
              kind.getKey(),
              compare(costs.get(0).millis(), costs.get(1).millis()),
              compare(costs.get(0).megabytes(), costs.get(1).megabytes())));
    }
    return rows;
  }

  private static List<String> answers(Engine engine, String table, List<String> filters)
      throws Exception {
    List<String> answers = new ArrayList<>();
    for (String filter : filters) {
      answers.add(engine.answer(SELECT.formatted(table, filter)));
    }
    return answers;
  }

  private static String compare(List<Double> ours, List<Double> theirs) {
    return "%.1f | %.1f | %.2f"
        .formatted(
            Bench.median(ours), Bench.median(theirs), Bench.median(ours) / Bench.median(theirs));
  }

  private static String describe(Path table) throws IOException {
    List<Path> files = DeltaTables.dataFiles(table);
    return "%d files of %.1f".formatted(files.size(), Disk.bytes(files) / 1e6 / files.size());
  }

  /** The kernel's count, since engines' own metrics are not alike. */
  private static double megabytesRead(long pid) throws IOException {
    Path counters = Path.of("/proc/" + pid + "/io");
    return Files.exists(counters)
        ? Long.parseLong(Files.readAllLines(counters).get(0).replace("rchar: ", "")) / 1e6
        : Double.NaN;
  }
}
