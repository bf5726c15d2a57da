package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static dev.inlay.table.iceberg.Rewrites.begin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @TempDir Path dir;
  private Fixture log;

  @BeforeEach
  void createTable() {
    log = Fixture.log(dir.resolve("t"));
  }

  /** What a dry run needs still works, and nothing is written. */
  private Snapshot assertRefused(Path name, String reason) throws IOException {
    List<Path> before = tree();
    IcebergTable table = IcebergTable.open(name, 2);
    Snapshot snapshot = table.scan(column -> true);
    assertThat(snapshot.refusals()).singleElement().asString().contains(reason);
    assertThat(table.footer(snapshot.files().get(0)).rows()).isEqualTo(20);
    assertFails(REFUSED, () -> begin(table)).hasMessageContaining(reason);
    assertThat(tree()).isEqualTo(before);
    return snapshot;
  }

  @Test
  void metadataThatMirrorsADeltaLog() throws IOException {
    Files.createDirectory(log.root.resolve("_delta_log"));
    assertRefused(log.root, "only mirrors");
  }

  private List<Path> tree() throws IOException {
    try (Stream<Path> paths = Files.walk(dir)) {
      return paths.sorted().toList();
    }
  }

  private Path metadata(String name) {
    return log.root.resolve("metadata").resolve(name);
  }

  private DataFiles.Builder entry(String location) {
    return DataFiles.builder(log.table.spec())
        .withPath(location)
        .withFileSizeInBytes(1)
        .withRecordCount(1);
  }

  @Test
  void olderMetadataFile() throws IOException {
    assertThat(assertRefused(metadata("v3.metadata.json"), log.root.toString()).rows())
        .isEqualTo(40);
    assertFails(REFUSED, IcebergTable.open(metadata("v3.metadata.json"), 1)::undo)
        .hasMessageContaining("current metadata");
    assertThat(Rewrites.optimize(IcebergTable.open(metadata("v5.metadata.json"), 1), "url"))
        .isEmpty();
  }

  @Test
  void tableOfACatalog() throws IOException {
    Path file =
        Files.copy(
            metadata("v4.metadata.json"),
            metadata("00001-" + UUID.randomUUID() + ".metadata.json"));
    assertThat(assertRefused(log.root, "catalog owns").rows()).isEqualTo(60);
    assertRefused(file, "catalog owns");
  }

  @Test
  void aHadoopWritersDraftIsNoSignOfACatalog() throws IOException {
    Files.writeString(metadata("12345678-1234-4234-8234-123456789012.metadata.json"), "{");
    assertThat(log.open().scan(column -> true).refusals()).isEmpty();
  }

  @Test
  void movedOrCopiedTable() throws IOException {
    Path copy = dir.resolve("copy");
    for (String file : log.tree()) {
      Path target = copy.resolve(log.root.relativize(Path.of(file)));
      Files.createDirectories(target.getParent());
      Files.copy(Path.of(file), target);
    }
    assertRefused(copy, "moved or copied");
    assertFails(REFUSED, IcebergTable.open(copy, 1)::undo).hasMessageContaining("moved or copied");
    assertThat(assertRefused(Files.move(log.root, dir.resolve("moved")), "moved or copied").rows())
        .isEqualTo(80);
  }

  @Test
  void deleteFileInOrc() throws IOException {
    DeleteFile delete =
        org.apache.iceberg.FileMetadata.deleteFileBuilder(log.table.spec())
            .ofEqualityDeletes(1)
            .withPath(log.root + "/data/deletes.orc")
            .withFileSizeInBytes(1)
            .withRecordCount(1)
            .build();
    log.table.newRowDelta().addDeletes(delete).commit();
    assertRefused(log.root, "deletes.orc");
  }

  @ParameterizedTest
  @CsvSource({
    "write.data.path,s3://bucket/data,local disk",
    "write.location-provider.impl,example.Missing,example.Missing"
  })
  void property(String name, String value, String reason) throws IOException {
    log.table.updateProperties().set(name, value).commit();
    assertRefused(log.root, reason);
  }

  @Test
  void encryptedTable() throws IOException {
    edit("\"properties\":{", "\"properties\":{\"encryption.key-id\":\"k\",");
    assertRefused(log.root, "encrypted");
  }

  @Test
  void formatFour() throws IOException {
    Path root = dir.resolve("four");
    Fixture four = new Fixture(root, "file://" + root, Fixture.LOG, Fixture.BY_REGION);
    four.appendLog("eu");
    four.table.updateProperties().set("format-version", "4").commit();
    assertRefused(root, "version 4");
  }

  @Test
  void wrongTotalsAreNoSignOfDamage() throws IOException {
    edit("\"total-data-files\":\"4\"", "\"total-data-files\":\"9\"");
    assertThat(log.open().scan(column -> true).files()).hasSize(4);
  }

  @Test
  void futureFormat() throws IOException {
    edit("\"format-version\":2", "\"format-version\":9");
    assertFails(REFUSED, log::open).hasMessageContaining("format version");
  }

  private void edit(String from, String to) throws IOException {
    Files.writeString(
        metadata("v6.metadata.json"),
        Files.readString(metadata("v5.metadata.json")).replace(from, to));
  }

  @Test
  void otherFileFormatIsLeftAlone() {
    log.table.newFastAppend().appendFile(entry(log.root + "/data/a.orc").build()).commit();
    IcebergTable table = log.open();
    Snapshot snapshot = table.scan(column -> true);
    assertThat(snapshot.files()).hasSize(4);
    assertThat(snapshot.notes()).singleElement().asString().contains("a.orc");
    assertThat(table.outputRefusals(snapshot)).singleElement().asString().contains("a.orc");
    assertThat(Rewrites.optimize(table, "url")).isEmpty();
    assertThat(log.files()).hasSize(5).anyMatch(file -> file.location().endsWith("a.orc"));
  }

  @Test
  void remoteFile() throws IOException {
    log.table.newFastAppend().appendFile(entry("s3://bucket/a.parquet").build()).commit();
    assertRefused(log.root, "s3://bucket/a.parquet");
  }

  @Test
  void fileListedTwice() throws IOException {
    log.table.newFastAppend().appendFile(log.files().get(0)).commit();
    assertRefused(log.root, "more than once");
  }

  @Test
  void olderSpecIsLeftAloneOnceItsColumnIsGone() {
    log.table.updateSpec().addField("region").commit();
    log.appendLog("eu");
    assertThat(log.open().scan(column -> true).files())
        .extracting(DataFile::partition)
        .containsOnly("spec 0", "region=eu");
    log.table.updateSpec().removeField("region").commit();
    log.table.updateSchema().deleteColumn("region").commit();
    Snapshot snapshot = log.open().scan(column -> true);
    assertThat(snapshot.files()).hasSize(4);
    assertThat(snapshot.notes()).singleElement().asString().contains("dropped column");
    assertThat(Rewrites.optimize(log.open(), "url")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "required int64 id;,no Iceberg field id for id",
    "'required int64 id (TIMESTAMP(MILLIS,true)) = 1;',stores id as timestamp(ms)"
  })
  void importedFile(String field, String reason) throws IOException {
    Path file = dir.resolve("imported.parquet");
    var type = MessageTypeParser.parseMessageType("message m {" + field + "}");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(type).build()) {
      writer.write(new SimpleGroup(type).append("id", 1L));
    }
    log.table.newFastAppend().appendFile(entry(file.toString()).build()).commit();
    IcebergTable table = log.open();
    assertFails(REFUSED, () -> table.footer(table.scan(column -> true).files().get(4)))
        .hasMessageContaining(reason);
  }

  @Test
  void missingTable() throws IOException {
    assertFails(REFUSED, () -> IcebergTable.open(dir.resolve("none"), 1))
        .hasMessageContaining("no Iceberg table");
    Files.createDirectories(dir.resolve("hollow/metadata"));
    assertFails(REFUSED, () -> IcebergTable.open(dir.resolve("hollow"), 1))
        .hasMessageContaining("metadata.json");
  }

  @Test
  void damagedFilesAreNamed() throws IOException {
    IcebergTable table = log.open();
    DataFile data = table.scan(column -> false).files().get(0);
    Files.delete(Path.of(data.path()));
    assertFails(FAILED, () -> table.footer(data)).hasMessageContaining(data.path());

    for (String file :
        List.of(
            log.head().allManifests(log.table.io()).get(0).path(),
            log.head().manifestListLocation(),
            metadata("v5.metadata.json").toString())) {
      byte[] bytes = Files.readAllBytes(Path.of(file));
      Files.write(Path.of(file), Arrays.copyOf(bytes, bytes.length - 30));
      assertFails(FAILED, () -> log.open().scan(column -> true)).hasMessageContaining(file);
    }
  }
}
