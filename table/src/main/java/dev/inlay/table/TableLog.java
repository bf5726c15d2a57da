package dev.inlay.table;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The logs that make a directory more than a folder: they say which of its files are live. */
public enum TableLog {
  /** First, since Delta can write Iceberg metadata too, which then only mirrors its log. */
  DELTA("a Delta table", "_delta_log"),
  HUDI("a Hudi table", ".hoodie"),
  STREAMING("the output of a Spark streaming query", "_spark_metadata"),
  PAIMON("a Paimon table", "schema/schema-0"),
  ICEBERG("an Iceberg table", "metadata");

  private final String description;
  private final String entry;

  TableLog(String description, String entry) {
    this.description = description;
    this.entry = entry;
  }

  public String description() {
    return description;
  }

  /** Why Iceberg metadata that stands beside this log must not be committed to. */
  public String mirroredAt(String location) {
    return location
        + " is "
        + description
        + " whose log the Iceberg metadata only mirrors. Optimize it with the engine that writes it.";
  }

  /** The folder that holds this log, relative to the table's root. */
  public String folder() {
    return entry.replaceFirst("/.*", "");
  }

  /** Whether a file at this relative path shows that the log is there. */
  public boolean isShownBy(String file) {
    return file.startsWith(entry)
        && (this == ICEBERG
            ? file.matches("metadata/[^/]*\\.metadata\\.json(\\.gz)?")
            : (file + "/").startsWith(entry + "/"));
  }

  /** The log that has its root in this directory, or null. */
  public static @Nullable TableLog of(Path directory) {
    for (TableLog log : values()) {
      Path entry = directory.resolve(log.entry);
      if (entry.toFile().exists() && (log != ICEBERG || holdsIcebergMetadata(entry))) {
        return log;
      }
    }
    return null;
  }

  static boolean isIcebergMetadata(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.endsWith(".metadata.json") || name.endsWith(".metadata.json.gz");
  }

  /** A directory that cannot be listed might hold some, so it counts. */
  private static boolean holdsIcebergMetadata(Path directory) {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory, TableLog::isIcebergMetadata)) {
      return files.iterator().hasNext();
    } catch (IOException e) {
      return Files.isDirectory(directory);
    }
  }
}
