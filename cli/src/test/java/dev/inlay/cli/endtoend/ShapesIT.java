package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that are extreme in one way each finish within --memory, as Linux counts it. */
@Tag("slow")
class ShapesIT {
  private static final long LITTLE = 400_000_000;
  private static final long GIGABYTE = 1_000_000_000;

  @TempDir Path folder;

  @Test
  void aThousandColumns() throws Exception {
    String columns =
        IntStream.range(1, 1000)
            .mapToObj(column -> "hash(i, " + column + ") c" + column)
            .collect(Collectors.joining(", "));
    write("table/0.parquet", "hash(i) k, " + columns, 30_000, 10_000);
    assertSameRowsWithin(LITTLE);
  }

  @Test
  void valuesOfManyMegabytes() throws Exception {
    write("table/0.parquet", "hash(i) k, repeat(md5(i::varchar), 250000) v", 48, 2048);
    assertSameRowsWithin(LITTLE);
  }

  @Test
  void aRowGroupLargerThanMemory() throws Exception {
    write("table/0.parquet", "hash(i) k, md5(i::varchar) v, i", 9_000_000, 10_000_000);
    assertSameRowsWithin(LITTLE);
  }

  @Test
  void oneKeyValueHoldsNearlyAllTheBytes() throws Exception {
    write(
        "table/0.parquet",
        "hash(i) % 1000 k, case when hash(i) % 1000 = 7 then repeat(md5(i::varchar), 4000) end v",
        2_000_000,
        100_000);
    assertSameRowsWithin(LITTLE);
  }

  @Test
  void aHundredThousandSmallFiles() throws Exception {
    linkCopies(20, 100_000, copy -> copy + ".parquet");
    optimizeWithin(GIGABYTE);
    assertEachKeyOccurs(100_000 * 5);
  }

  @Test
  void tenThousandPartitions() throws Exception {
    linkCopies(20, 20_000, copy -> "p=" + copy / 2 + "/" + copy + ".parquet");
    optimizeWithin(GIGABYTE);
    assertEachKeyOccurs(20_000 * 5);
    assertThat(
            Duck.values(
                "SELECT count(DISTINCT filename) || ' ' || count(DISTINCT p) FROM read_parquet('"
                    + folder
                    + "/table/*/*', filename = true)"))
        .containsExactly("10000 10000");
  }

  @Test
  void moreRowsThanAnIntCounts() throws Exception {
    linkCopies(10_000_000, 216, copy -> copy + ".parquet");
    optimizeWithin(GIGABYTE);
    assertEachKeyOccurs(216L * 2_500_000);
  }

  private Path write(String name, String columns, int rows, int rowGroupRows)
      throws IOException, SQLException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Duck.run(
        "COPY (SELECT %s FROM range(%d) t(i)) TO '%s' (COMPRESSION zstd, ROW_GROUP_SIZE %d)"
            .formatted(columns, rows, file, rowGroupRows));
    return file;
  }

  /**
   * Each copy has four keys, equally often. Several originals keep below the limit of links to one
   * file.
   */
  private void linkCopies(int rows, int copies, IntFunction<String> name)
      throws IOException, SQLException {
    List<Path> originals =
        List.of(
            write("a.parquet", "(i % 4)::tinyint k", rows, 1_000_000),
            write("b.parquet", "(3 - i % 4)::tinyint k", rows, 1_000_000));
    for (int copy = 0; copy < copies; copy++) {
      Path link = folder.resolve("table").resolve(name.apply(copy));
      Files.createDirectories(link.getParent());
      Files.createLink(link, originals.get(copy % 2));
    }
  }

  private String table() {
    return "read_parquet('" + folder + "/table/**/*.parquet')";
  }

  private void assertEachKeyOccurs(long times) throws SQLException {
    assertThat(Duck.values("SELECT count(*) FROM " + table() + " GROUP BY k"))
        .hasSize(4)
        .containsOnly(Long.toString(times));
  }

  private void assertSameRowsWithin(long memoryBytes) throws Exception {
    String before = Duck.fingerprint(table());
    optimizeWithin(memoryBytes);
    assertThat(Duck.fingerprint(table())).isEqualTo(before);
  }

  private void optimizeWithin(long memoryBytes) throws Exception {
    Launch launch =
        new Launch(
            folder,
            Launch.LAUNCHER,
            "--table",
            "table",
            "--columns",
            "k",
            "--full",
            "--memory",
            memoryBytes,
            "--json");
    Process process = launch.start();
    long peak = 0;
    for (long polls = 0; polls < 6000 && !process.waitFor(100, TimeUnit.MILLISECONDS); polls++) {
      peak = Math.max(peak, peakBytes(process));
    }
    assertThat(launch.await(process).exits(0).json().get("status").asText()).isEqualTo("optimized");
    assertThat(peak).isBetween(1L, memoryBytes);
  }

  private static long peakBytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
