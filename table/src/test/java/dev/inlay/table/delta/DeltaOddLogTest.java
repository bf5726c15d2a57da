package dev.inlay.table.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs that engines read in different ways, or of which Kernel shows only a part. */
class DeltaOddLogTest {
  private static final String PLAIN = "\"minReaderVersion\":1,\"minWriterVersion\":2";
  private static final String MAPPED = "\"delta.columnMapping.mode\":\"name\"";

  @TempDir Path root;

  @BeforeEach
  void start() throws Exception {
    Files.createDirectory(root.resolve("_delta_log"));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (FROM range(5) t(c1)) TO '" + root.resolve("old.parquet") + "'");
    }
  }

  /** A table of one column, whose physical name is c1. */
  private static String table(String protocol, String properties, String column) {
    return """
        {"protocol":{%s}}
        {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"partitionColumns":[],"configuration":{%s},\
        "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"%s\\",\\"type\\":\\"long\\",\\"nullable\\":true,\
        \\"metadata\\":{\\"delta.columnMapping.physicalName\\":\\"c1\\",\\"delta.columnMapping.id\\":1}}]}"}}"""
        .formatted(protocol, properties, column);
  }

  private String file(String kind, String path, String more) throws IOException {
    return String.format(
        Locale.ROOT,
        "{\"%s\":{\"path\":\"%s\",\"partitionValues\":{},\"size\":%d,\"modificationTime\":0,\"dataChange\":true%s}}",
        kind,
        path,
        Files.size(root.resolve("old.parquet")),
        more);
  }

  private Path entry(int version) {
    return root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  private void write(int version, String... actions) throws IOException {
    Files.writeString(entry(version), String.join("\n", actions));
  }

  private void assertRefused(String reason) {
    try (Table table = DeltaTable.open(root, 1)) {
      assertThatThrownBy(() -> table.begin(column -> false, Duration.ZERO).close())
          .hasMessageContaining(reason);
      assertThat(table.outputRefusals(table.scan(column -> false)))
          .anyMatch(text -> text.contains(reason));
    }
  }

  @Test
  void physicalNamesThatTheProtocolDoesNotAllowAreRefused() throws IOException {
    write(0, table(PLAIN, MAPPED, "a"), file("add", "old.parquet", ""));
    assertRefused("columnMapping");
  }

  @Test
  void aMappingPropertyWithoutPhysicalNamesIsIgnored() throws IOException {
    // delta-rs creates such a table when it is given the property.
    write(
        0,
        table(PLAIN, MAPPED, "c1").replace("delta.columnMapping.physicalName", "comment"),
        file("add", "old.parquet", ""));
    try (Table table = DeltaTable.open(root, 1)) {
      assertThat(table.scan(column -> false).refusals()).isEmpty();
    }
  }

  @Test
  void aFileThatSparkMayHaveRemovedUnderAnotherSpellingIsRefused() throws IOException {
    String path = root.resolve("old.parquet").toUri().getRawPath();
    write(0, table(PLAIN, "", "c1"), file("add", path, ""));
    write(1, file("remove", "file:" + path, ""));
    assertRefused("without a scheme");
  }

  @Test
  void partitionValuesUnderAnotherNameAreRefused() throws IOException {
    write(
        0,
        table(PLAIN, "", "c1").replace("[]", "[\"c1\"]"),
        file("add", "old.parquet", "").replace("{}", "{\"C1\":\"7\"}"));
    assertRefused("partition values for [C1] instead of [c1]");
  }

  @Test
  void undoGivesAFileWithADeletionVectorItsRowCount() throws IOException {
    String protocol =
        "\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"deletionVectors\"],\"writerFeatures\":[\"deletionVectors\"]";
    String vector =
        ",\"deletionVector\":{\"storageType\":\"i\",\"pathOrInlineDv\":\"unread\",\"sizeInBytes\":4,\"cardinality\":1}";
    // Kernel shows a file like this if a checkpoint has its statistics only as a struct.
    write(0, table(protocol, "", "c1"), file("add", "old.parquet", vector));
    write(
        1,
        "{\"commitInfo\":{\"timestamp\":9000000000000,\"tags\":{\"inlay.run-id\":\"r\",\"inlay.step\":\"1\"}}}",
        file("remove", "old.parquet", vector),
        file("add", "new.parquet", ""));

    try (Table table = DeltaTable.open(root, 1)) {
      table.undo();
    }

    assertThat(Files.readString(entry(2))).contains("\"stats\":\"{\\\"numRecords\\\":5}\"");
  }
}
