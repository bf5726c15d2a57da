package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import dev.inlay.table.s3.S3Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain folders on MinIO. */
@Tag("slow")
class BucketFolderIT {
  private static Server minio;
  private static S3Store store;
  @TempDir Path folder;
  private final String above = "s3://bucket/" + UUID.randomUUID();
  private final String table = above + "/t";
  private Wire wire;
  private String rows;

  @BeforeAll
  static void startMinio(@TempDir Path folder) throws Exception {
    minio = Server.minio(folder);
    store = new S3Store(Server.s3Settings(minio.port()));
  }

  @AfterAll
  static void stopMinio() {
    Optional.ofNullable(store).ifPresent(S3Store::close);
    Optional.ofNullable(minio).ifPresent(Server::close);
  }

  @BeforeEach
  void start() throws IOException {
    wire = new Wire(minio.port());
    upload(Folders.scattered(folder.resolve("local/day=a%2Fb c")).getParent(), table);
    rows = fingerprint(table);
  }

  @AfterEach
  void stop() throws IOException {
    wire.close();
  }

  private static void upload(Path local, String location) throws IOException {
    for (String name : Folders.entries(local)) {
      if (Files.isRegularFile(local.resolve(name))) {
        try (OutputStream out = store.create(location + "/" + name)) {
          Files.copy(local.resolve(name), out);
        }
      }
    }
  }

  private String fingerprint(String location) throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    for (S3Store.Item item : store.list(location)) {
      Path file = copy.resolve(item.location().substring(location.length() + 1));
      Files.createDirectories(file.getParent());
      try (InputStream in = store.open(item.location(), item.bytes())) {
        Files.copy(in, file);
      }
    }
    return Folders.fingerprint(copy);
  }

  private static List<String> names(String location) {
    return store.list(location).stream().map(S3Store.Item::location).toList();
  }

  private Ran run(String command, Object location, Object... more) {
    return Warehouse.run(
        command,
        Server.s3Settings(wire.port()),
        Stream.concat(Stream.of("--table", location), Stream.of(more)).toArray());
  }

  @Test
  void isRewrittenAndRestoredOnlyOffline() throws IOException {
    List<String> before = names(above);
    assertThat(run("run", table).exits(2).err()).contains("--offline");
    assertThat(names(above)).isEqualTo(before);
    run("run", table, "--offline").exits(0);
    assertThat(names(table)).doesNotContainAnyElementsOf(before);
    assertThat(fingerprint(table)).isEqualTo(rows);
    assertThat(run("run", table, "--offline").exits(0).out()).contains("Nothing to do");
    run("undo", table).exits(2);
    run("undo", table, "--offline").exits(0);
    assertThat(names(table)).isEqualTo(before);
    run("undo", table, "--offline").exits(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PUT \\S*/t/day",
        "PUT \\S*/replaced/",
        "DELETE \\S*/t/day\\S*part-",
        "DELETE \\S*/journal"
      })
  void theNextRunFinishesACommitThatWasCut(String request) throws IOException {
    wire.cutRequest = text -> text.matches("(?s)" + request + ".*");
    run("run", table, "--offline").exits(4);
    wire.cutRequest = text -> false;
    assertThat(run("run", table, "--output", folder.resolve("new")).exits(2).err())
        .contains("interrupted");
    run("run", table, "--offline").exits(0);
    assertThat(fingerprint(table)).isEqualTo(rows);
    assertThat(names(above + "/.t.inlay/stage")).isEmpty();
  }

  @Test
  void isCopiedToAndFromS3() throws IOException {
    run("run", table, "--output", folder.resolve("new")).exits(0);
    assertThat(Folders.fingerprint(folder.resolve("new"))).isEqualTo(rows);
    run("run", folder.resolve("new"), "--output", above + "/new").exits(0);
    assertThat(fingerprint(above + "/new")).isEqualTo(rows);
    assertThat(names(above + "/.new.inlay")).isEmpty();
    run("run", table, "--output", above + "/new").exits(2);
    run("run", table, "--output", table + "/inner").exits(2);
  }

  @Test
  void becomesAnIcebergTableWhoseDataFolderIsThenRefused() {
    run("run", table, "--output", above + "/ice", "--output-format", "iceberg").exits(0);
    assertThat(
            run("run", above + "/ice", "--offline", "--full", "--verify", "--json")
                .exits(0)
                .json()
                .get("rows")
                .asLong())
        .isEqualTo(40_000);
    assertThat(run("run", above + "/ice/data", "--offline").exits(2).err())
        .contains("part of another table");
    store.writeText(table + "/_delta_log/0.json", "{}");
    assertThat(run("run", table, "--offline").exits(2).err()).contains("Delta");
  }

  @Test
  void largeFilesGoUpInPartsAndADryRunReadsLittleOfThem() throws IOException {
    Path local =
        Folders.write(
            folder.resolve("wide"),
            8_000,
            Folders.SCATTERED + ", list_transform(range(50), x -> hash(i * 50 + x)) AS filler");
    upload(local, above + "/wide");
    long bytes = store.list(above + "/wide").stream().mapToLong(S3Store.Item::bytes).sum();
    run("run", above + "/wide", "--dry-run").exits(0);
    assertThat(wire.received).hasValueLessThan(bytes / 4);
    AtomicBoolean inParts = new AtomicBoolean();
    wire.cutRequest =
        text -> {
          inParts.compareAndSet(false, text.matches("(?s)PUT \\S*partNumber=2.*"));
          return false;
        };
    Object[] words =
        Warehouse.words(
            "optimize",
            Server.s3Settings(wire.port()),
            "--table",
            above + "/wide",
            "--columns",
            "a",
            "--output",
            above + "/one");
    Ran.run(words).exits(0);
    assertThat(inParts).isTrue();
    assertThat(fingerprint(above + "/one")).isEqualTo(Folders.fingerprint(local));
  }
}
