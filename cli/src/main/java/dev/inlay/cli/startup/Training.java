package dev.inlay.cli.startup;

import dev.inlay.cli.Main;
import dev.inlay.table.iceberg.SampleTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs each command on a small folder and a small Iceberg table, so that the JVM can list the
 * classes they need.
 */
public final class Training {
  private static final int ROWS = 20_000;

  private Training() {}

  /** Takes an empty folder to work in. */
  public static void main(String[] arguments) throws IOException {
    Path work = Path.of(arguments[0]);
    Path iceberg = work.resolve("iceberg");
    Path folder = Files.createDirectories(work.resolve("folder"));
    run("--help");
    SampleTable.create(iceberg, ROWS);
    try (Stream<Path> files = Files.list(iceberg.resolve("data"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    String keys = String.join(",", SampleTable.KEYS);
    for (String table : List.of(folder.toString(), iceberg.toString())) {
      run("scan", "--table", table);
      run("scan", "--table", table, "--json");
      String key = SampleTable.KEYS.get(0);
      run(
          "explain",
          "--table",
          table,
          "--query",
          "select count(*) from t a join u b on a.x = b.x where (a."
              + key
              + " between '1' and '2' or a."
              + key
              + " in ('3')) and a."
              + key
              + " >= current_date - interval '1' day order by 1");
      run(
          "--table",
          table,
          "--columns",
          keys,
          "--target-file-size",
          "100kB",
          "--dry-run",
          "--json");
      run("--table", table, "--columns", keys, "--target-file-size", "100kB");
      run("--table", table, "--columns", keys, "--target-file-size", "100kB", "--memory", "2GB");
      run("undo", "--table", table);
    }
  }

  /** A command that this machine refuses only leaves its classes out of the archive. */
  private static void run(String... words) {
    Main.runInThisProcess(List.of(words));
  }
}
