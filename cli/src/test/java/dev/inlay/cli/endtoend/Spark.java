package dev.inlay.cli.endtoend;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs SQL in one Spark process for all tests. Its catalog {@code ice} keeps Iceberg tables by
 * path.
 */
final class Spark {
  private static final Path SERVER = Path.of("spark-server/target").toAbsolutePath();
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.net",
          "java.nio",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  private static Child child;
  private static Child delta;
  private static Path home;

  private Spark() {}

  /** Has {@code rows}, as text, and the metrics of the {@code scan}. */
  static JsonNode sql(String statement) throws IOException {
    return child().ask(statement);
  }

  /** As {@link #sql}, in a second process, since Delta replaces the parser and the catalog. */
  static synchronized JsonNode deltaSql(String statement) throws IOException {
    if (delta == null) {
      delta =
          start(
              "spark-delta",
              Files.createTempDirectory(SERVER, "home"),
              "sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
              "sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
              "sql.codegen.wholeStage=false",
              "sql.sources.parallelPartitionDiscovery.parallelism=2",
              "databricks.delta.snapshotPartitions=1",
              "databricks.delta.retentionDurationCheck.enabled=false");
    }
    return delta.ask(statement);
  }

  static String value(String query) throws IOException {
    return sql(query).get("rows").get(0).asText();
  }

  /** Where the table {@code ice.db.NAME} lies. */
  static Path icebergTable(String name) throws IOException {
    child();
    return home.resolve("iceberg/db").resolve(name);
  }

  private static synchronized Child child() throws IOException {
    if (child == null) {
      home = Files.createTempDirectory(SERVER, "home").toRealPath();
      child = start("spark", home);
    }
    return child;
  }

  private static Child start(String title, Path home, String... settings) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx2g",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m"));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    Stream.of(
            "master=local[2]",
            "ui.enabled=false",
            "driver.host=127.0.0.1",
            "driver.bindAddress=127.0.0.1",
            "sql.adaptive.enabled=false",
            "sql.shuffle.partitions=2",
            "sql.session.timeZone=UTC",
            "sql.sources.partitionOverwriteMode=dynamic",
            "sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
            "sql.catalog.ice.type=hadoop",
            "sql.catalog.ice.cache-enabled=false",
            "sql.catalog.ice.warehouse=" + home.resolve("iceberg"))
        .forEach(setting -> command.add("-Dspark." + setting));
    Stream.of(settings).forEach(setting -> command.add("-Dspark." + setting));
    String libraries = Files.readString(SERVER.resolve("classpath"));
    command.addAll(List.of("-cp", SERVER.resolve("classes") + File.pathSeparator + libraries));
    command.add("dev.inlay.sparkserver.SparkServer");
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return new Child(title, builder);
  }
}
