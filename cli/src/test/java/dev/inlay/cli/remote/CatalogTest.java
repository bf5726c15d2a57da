package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Ran;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs whose tables lie on the local disk. */
class CatalogTest {
  @TempDir Path folder;
  private Warehouse warehouse;
  private CatalogServer server;
  private Wire wire;

  @BeforeEach
  void start() throws Exception {
    warehouse = Warehouse.local(folder);
    server = new CatalogServer(warehouse);
    wire = new Wire(server.port());
  }

  @AfterEach
  void stop() throws IOException {
    wire.close();
    server.close();
    warehouse.close();
  }

  private Map<String, String> rest(String name, String value) {
    return new HashMap<>(
        Map.of(
            "uri", "http://127.0.0.1:" + wire.port(), "rest.client.max-retries", "1", name, value));
  }

  private Map<String, String> glue(String key) {
    return Map.of(
        "type",
        "glue",
        "glue.endpoint",
        "http://127.0.0.1:" + wire.port(),
        "glue.region",
        "eu-west-1",
        "glue.access-key-id",
        key,
        "glue.secret-access-key",
        Server.SECRET);
  }

  @Test
  void sqlite() throws IOException {
    warehouse.assertRoundTrip(Map.of("uri", warehouse.sqliteUri()));
    assertThat(folder.resolve("warehouse/db/t/metadata/.inlay-runs")).isEmptyDirectory();
  }

  @Test
  void restWithOAuth2() throws IOException {
    warehouse.assertRoundTrip(rest("credential", "client:open-sesame"));
  }

  @Test
  void restWithSigV4() throws IOException {
    Map<String, String> settings = rest("rest.sigv4-enabled", "true");
    settings.putAll(
        Map.of(
            "rest.signing-name",
            "glue",
            "client.region",
            "eu-west-1",
            "client.access-key-id",
            Server.KEY,
            "client.secret-access-key",
            Server.SECRET));
    warehouse.assertRoundTrip(settings);
  }

  @Test
  void glue() throws IOException {
    warehouse.assertRoundTrip(glue(Server.KEY));
    assertThat(server.glueVersion).isGreaterThan(1);
  }

  @Test
  void hadoop() {
    Ran.run("demo", folder.resolve("db")).exits(0);
    Warehouse.run(
            "undo",
            Map.of("type", "hadoop", "warehouse", folder.toString()),
            "--table",
            "db.orders",
            "--catalog",
            "lake")
        .exits(0);
  }

  @Test
  void wrongCredentialsFailAndAreNotPrinted() {
    for (Map<String, String> settings :
        List.of(
            rest("token", "wrong-t0ken"),
            rest("credential", "client:wrong-t0ken"),
            glue("wrong-t0ken"))) {
      Ran ran = Warehouse.run("run", settings, "--json").exits(1);
      assertThat(ran.out() + ran.err())
          .contains("lake", "credentials")
          .doesNotContain("wrong-t0ken", Server.SECRET);
    }
  }

  @Test
  void theSuggestedCommandKeepsTheCatalogButNotTheToken() {
    assertThat(Warehouse.run("scan", rest("token", CatalogServer.TOKEN)).exits(0).out())
        .contains("--catalog lake", "token=***")
        .doesNotContain(CatalogServer.TOKEN);
  }

  @Test
  void whatCannotBeFoundIsNamed() throws IOException {
    assertThat(
            Warehouse.run(
                    "run", rest("uri2", ""), "--conf", "uri=http://127.0.0.1:" + Server.freePort())
                .exits(1)
                .err())
        .contains("refused", "address");
    assertThat(
            Warehouse.run(
                    "scan",
                    rest("token", CatalogServer.TOKEN),
                    "--table",
                    "db.x",
                    "--catalog",
                    "lake")
                .exits(2)
                .err())
        .contains("no Iceberg table db.x");
    assertThat(
            Warehouse.run("scan", Map.of("uri", "thrift://127.0.0.1:" + Server.freePort()))
                .exits(2)
                .err())
        .contains("INLAY_CLASSPATH");
    Warehouse.run("scan", Map.of("uri", "sqlite:///" + folder.resolve("typo.db"))).exits(2);
    assertThat(folder.resolve("typo.db")).doesNotExist();
    assertThat(Warehouse.run("run", Map.of(), "--table", warehouse.table.location()).exits(2).err())
        .contains("--catalog");
  }

  @Test
  void aCommitWhoseAnswerIsLostIsFound() throws IOException {
    wire.cutAnswer = text -> text.startsWith("POST");
    warehouse.assertRoundTrip(rest("token", CatalogServer.TOKEN));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUnknownOutcomeDeletesNothingForThreeDays(boolean applied) throws IOException {
    AtomicBoolean down = new AtomicBoolean();
    wire.cutAnswer = text -> text.startsWith("POST") && !down.getAndSet(true);
    wire.cutRequest = text -> down.get() && (!applied || text.startsWith("GET"));
    Warehouse.run("run", rest("token", CatalogServer.TOKEN)).exits(4);
    List<String> left = warehouse.storedFiles();
    assertThat(left).hasSizeGreaterThan(4);
    Map<String, String> direct = Map.of("uri", warehouse.sqliteUri());
    Warehouse.run("run", direct).exits(0);
    assertThat(warehouse.storedFiles()).containsAll(left);

    try (Stream<Path> journal = Files.walk(folder.resolve("warehouse/db/t/metadata/.inlay-runs"))) {
      journal.forEach(file -> assertThat(file.toFile().setLastModified(1000)).isTrue());
    }
    Warehouse.run("run", direct).exits(0);
    assertThat(warehouse.storedFiles()).hasSize(4 + warehouse.liveFiles().size());
    warehouse.assertWhole();
  }

  @Test
  void aRunThatIsOvertakenJustBeforeItsCommitHarmsNoFile() throws IOException {
    AtomicReference<Ran> second = new AtomicReference<>();
    List<String> pending = new ArrayList<>();
    wire.cutRequest =
        text -> {
          if (text.startsWith("POST") && second.get() == null) {
            try {
              pending.addAll(warehouse.storedFiles());
              second.set(Warehouse.run("run", Map.of("uri", warehouse.sqliteUri())));
              pending.removeAll(warehouse.storedFiles());
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
          return false;
        };
    Warehouse.run("run", rest("token", CatalogServer.TOKEN)).exits(3);
    second.get().exits(0);
    assertThat(pending).isEmpty();
    assertThat(warehouse.storedFiles()).hasSize(4 + warehouse.liveFiles().size());
    warehouse.assertWhole();
  }
}
