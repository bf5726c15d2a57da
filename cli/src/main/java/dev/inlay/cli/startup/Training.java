package dev.inlay.cli.startup;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlay.cli.Main;
import dev.inlay.table.iceberg.SampleTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs each command on a small folder and on small Iceberg and Delta tables, so that the JVM can
 * list the classes they need.
 */
public final class Training {
  private static final int ROWS = 20_000;
  private static final String DELTA_HEADER =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      {"metaData":{"id":"sample","format":{"provider":"parquet","options":{}},"schemaString":SCHEMA,"partitionColumns":[],"configuration":{}}}
      """;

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
    Path delta = deltaCopy(folder, work.resolve("delta"));
    String keys = String.join(",", SampleTable.KEYS);
    for (String table : List.of(folder.toString(), iceberg.toString(), delta.toString())) {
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

  /** A Delta table of the sample's keys. */
  private static Path deltaCopy(Path folder, Path table) throws IOException {
    ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", "struct");
    List<String> types = List.of("timestamp", "integer", "string");
    for (int key = 0; key < types.size(); key++) {
      schema
          .withArrayProperty("fields")
          .addObject()
          .put("name", SampleTable.KEYS.get(key))
          .put("type", types.get(key))
          .put("nullable", true)
          .putObject("metadata");
    }
    StringBuilder commit =
        new StringBuilder(
            DELTA_HEADER.replace("SCHEMA", schema.textNode(schema.toString()).toString()));
    Path log = Files.createDirectories(table.resolve("_delta_log"));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.copy(file, table.resolve(file.getFileName()));
        ObjectNode action = schema.objectNode();
        action
            .putObject("add")
            .put("path", String.valueOf(file.getFileName()))
            .put("size", Files.size(file))
            .put("modificationTime", 0)
            .put("dataChange", true)
            .putObject("partitionValues");
        commit.append(action).append('\n');
      }
    }
    Files.writeString(log.resolve("0".repeat(20) + ".json"), commit);
    return table;
  }

  /** A command that this machine refuses only leaves its classes out of the archive. */
  private static void run(String... words) {
    Main.runInThisProcess(List.of(words));
  }
}
