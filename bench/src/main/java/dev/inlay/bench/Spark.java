package dev.inlay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The slow tests' Spark server, with all cores, the full JIT and a third of the memory. */
record Spark(Process process, Path log, String versions) implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern VERSIONED_JAR =
      Pattern.compile("((?:spark-sql_|iceberg-spark-runtime|delta-spark)[^/]*)\\.jar");

  /** Its table {@code ice.db.NAME} lies in {@code warehouse/db/NAME}. */
  static Spark start(Path root, Path home, Path warehouse, Path log)
      throws IOException, InterruptedException {
    System.err.println("Building and starting Spark");
    Path server = root.resolve("cli/spark-server");
    Bench.output(List.of("mvn", "-B", "-q", "-f", server.toString(), "compile"));
    String libraries = Files.readString(server.resolve("target/classpath"));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:MaxRAMPercentage=33", "-XX:+UseParallelGC"));
    Stream.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.util",
            "sun.nio.ch",
            "sun.util.calendar")
        .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    int cores = Runtime.getRuntime().availableProcessors();
    Stream.of(
            "master=local[*]",
            "ui.enabled=false",
            "driver.host=127.0.0.1",
            "driver.bindAddress=127.0.0.1",
            "local.dir=" + home,
            "sql.shuffle.partitions=" + 2 * cores,
            "sql.session.timeZone=UTC",
            // INT96, the default, has no bounds in a footer.
            "sql.parquet.outputTimestampType=TIMESTAMP_MICROS",
            // Iceberg's parser must be the outermost.
            "sql.extensions=io.delta.sql.DeltaSparkSessionExtension,"
                + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "databricks.delta.snapshotPartitions=" + cores,
            "sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
            "sql.catalog.ice.type=hadoop",
            "sql.catalog.ice.cache-enabled=false",
            "sql.catalog.ice.warehouse=" + warehouse)
        .forEach(setting -> command.add("-Dspark." + setting));
    command.addAll(
        List.of("-cp", server.resolve("target/classes") + File.pathSeparator + libraries));
    command.add("dev.inlay.sparkserver.SparkServer");
    Files.createDirectories(home);
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectError(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    List<String> jars =
        VERSIONED_JAR.matcher(libraries).results().map(jar -> jar.group(1)).toList();
    Spark spark = new Spark(builder.start(), log, String.join(", ", jars));
    spark.sql("SELECT count(*) FROM range(10)");
    return spark;
  }

  /** The first row, if any, with spaces between its values. */
  String sql(String statement) throws IOException {
    Writer requests = process.outputWriter(UTF_8);
    requests.write(JSON.writeValueAsString(statement) + "\n");
    requests.flush();
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException("Spark has ended. See " + log);
    }
    JsonNode answer = JSON.readTree(line);
    if (answer.has("error")) {
      throw new IOException(statement + ": " + answer.get("error").asText());
    }
    return answer.path("rows").path(0).asText();
  }

  /** Returns the seconds that the rewrite took. */
  double rewriteIceberg(Source source, Path table, boolean sort, long fileBytes) throws Exception {
    String call =
        """
        CALL ice.system.rewrite_data_files(table => 'db.%s', strategy => 'sort', sort_order => '%s',
          options => map('rewrite-all', 'true', 'target-file-size-bytes', '%d'))
        """
            .formatted(
                table.getFileName(),
                sort ? source.keyList() : "zorder(" + source.keyList() + ")",
                fileBytes);
    return Bench.seconds(() -> sql(call));
  }

  /** Liquid clustering, or Z-order where partitions rule that out. Returns the seconds it took. */
  double optimizeDelta(Source source, Path table, long fileBytes) throws Exception {
    sql("SET spark.sql.parquet.compression.codec = " + source.recipe().codec());
    sql("SET spark.databricks.delta.optimize.maxFileSize = " + fileBytes);
    String keys = "(" + source.keyList() + ")";
    if (source.partitioned()) {
      return Bench.seconds(() -> sql("OPTIMIZE " + delta(table) + " ZORDER BY " + keys));
    }
    sql("ALTER TABLE " + delta(table) + " CLUSTER BY " + keys);
    return Bench.seconds(() -> sql("OPTIMIZE " + delta(table)));
  }

  static String delta(Path table) {
    return "delta.`" + table.toString().replace("`", "``") + "`";
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
