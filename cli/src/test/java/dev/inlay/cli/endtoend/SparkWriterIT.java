package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Folders.literal;
import static dev.inlay.cli.Launch.LAUNCHER;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark appends to and overwrites a folder while Inlay rewrites it again and again. */
@Tag("slow")
class SparkWriterIT {
  private static final int ROUNDS = 25;
  private static final int PARTITIONS = 3;
  private static final int BATCH_ROWS = 1500;

  /** A process takes so long to start that most runs are made in this one, for many more races. */
  private static final int RUNS_PER_PROCESS = 40;

  @TempDir Path temp;

  /** Held by a run, and by a check of the table. Never by Spark. */
  private final Lock quiet = new ReentrantLock(true);

  private final AtomicBoolean done = new AtomicBoolean();

  /** The batches that each partition should hold. */
  private final Map<Integer, Set<Integer>> model = new TreeMap<>();

  private int batches;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noRowIsLostDoubledOrBroughtBack(boolean partitioned) throws Exception {
    Path table = temp.resolve("table");
    String name = partitioned ? "partitioned" : "flat";
    Spark.sql(
        "CREATE TABLE "
            + name
            + " (id BIGINT, batch INT, a INT, b INT, p INT) USING parquet "
            + (partitioned ? "PARTITIONED BY (p) " : "")
            + "LOCATION "
            + literal(table));
    Random random = new Random(partitioned ? 1 : 0);
    write(name, partitioned, false, random);
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<Integer> rewrites = thread.submit(() -> optimizeUntilDone(table));
    try {
      for (int round = 0; round < ROUNDS && !rewrites.isDone(); round++) {
        // Only the first write overwrites, since a later one would hide what went wrong before it.
        for (int write = 0, writes = 1 + random.nextInt(2); write < writes; write++) {
          Thread.sleep(random.nextInt(200));
          write(name, partitioned, write == 0 && random.nextBoolean(), random);
        }
        check(table);
      }
    } finally {
      done.set(true);
      thread.shutdown();
      thread.awaitTermination(5, TimeUnit.MINUTES);
    }
    assertThat(rewrites.get()).as("runs that committed").isPositive();
    Ran.run(words(table).toArray()).exits(0);
    check(table);
    assertThat(Spark.value("SELECT count(*) FROM parquet.`" + table + "`"))
        .isEqualTo("" + model.values().stream().mapToInt(Set::size).sum() * BATCH_ROWS);
  }

  /** Writes a new batch to some partitions. */
  private void write(String name, boolean partitioned, boolean overwrite, Random random)
      throws IOException {
    int batch = ++batches;
    List<Integer> partitions = random.ints(2, 0, PARTITIONS).distinct().boxed().toList();
    Spark.sql(
        "INSERT "
            + (overwrite ? "OVERWRITE " : "INTO ")
            + name
            + " SELECT id, "
            + batch
            + ", hash(id, "
            + batch
            + "), hash("
            + batch
            + ", id, 1), explode("
            + partitions.stream().map(String::valueOf).collect(joining(", ", "array(", ")"))
            + ") FROM range(0, "
            + BATCH_ROWS
            + ", 1, 3)");
    if (overwrite) {
      model.keySet().removeIf(partition -> !partitioned || partitions.contains(partition));
    }
    partitions.forEach(
        partition -> model.computeIfAbsent(partition, key -> new TreeSet<>()).add(batch));
  }

  private void check(Path table) throws Exception {
    List<String> expected = new ArrayList<>();
    model.forEach(
        (partition, held) ->
            held.forEach(
                batch ->
                    expected.add(partition + " " + batch + " " + BATCH_ROWS + " " + BATCH_ROWS)));
    quiet.lock();
    try {
      assertThat(
              Duck.values(
                  "SELECT concat_ws(' ', p, batch, count(*), count(DISTINCT id)) FROM "
                      + Duck.read(Trees.parquetFiles(table))
                      + " GROUP BY p, batch ORDER BY p, batch"))
          .as("partition, batch, rows and distinct rows")
          .isEqualTo(expected);
    } finally {
      quiet.unlock();
    }
  }

  /** Returns how many runs committed. */
  private int optimizeUntilDone(Path table) throws Exception {
    int committed = 0;
    for (int run = 0; !done.get(); run++) {
      quiet.lock();
      try {
        Ran ran =
            run % RUNS_PER_PROCESS == 0
                ? new Launch(
                        temp, Stream.concat(Stream.of(LAUNCHER), words(table).stream()).toArray())
                    .run()
                : Ran.run(words(table).toArray());
        // An overwrite of the whole table removes its folder for a moment.
        if (ran.exitCode() != 2 || !ran.err().contains("does not exist")) {
          assertThat(ran.exitCode()).as(ran.err()).isIn(0, 3);
        }
        committed += ran.json().path("bytesRewritten").asLong() > 0 ? 1 : 0;
      } finally {
        quiet.unlock();
      }
    }
    return committed;
  }

  private static List<Object> words(Path table) {
    return List.of(
        "--table",
        table,
        "--columns",
        "a,b",
        "--target-file-size",
        "20kB",
        "--full",
        "--json",
        "--quiet");
  }
}
