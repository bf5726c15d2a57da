package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.DeltaWriter;
import dev.inlay.cli.Folders;
import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Delta table on MinIO. It is written and checked on the local disk, and copied to and fro. */
@Tag("slow")
class BucketDeltaIT {
  private static final String COMMIT = "(?s)PUT \\S*0004\\.json.*If-None-Match.*";
  private static final String PROMISE = "--conf=inlay.conditional-commits=true";

  private static Server minio;

  @TempDir Path folder;
  private final String root = "s3://bucket/" + UUID.randomUUID() + "/a b%2F:c";
  private S3Store store;
  private Wire wire;
  private DeltaWriter table;
  private String rows;

  @BeforeAll
  static void startMinio(@TempDir Path folder) throws Exception {
    minio = Server.minio(folder);
  }

  @AfterAll
  static void stopMinio() {
    Optional.ofNullable(minio).ifPresent(Server::close);
  }

  @BeforeEach
  void start() throws IOException {
    store = new S3Store(Server.s3Settings(minio.port()));
    wire = new Wire(minio.port());
    table =
        new DeltaWriter(folder.resolve("t"), DeltaWriter.SCATTERED + ", p string")
            .partitionedBy("p")
            .define();
    table
        .append(2000, Folders.SCATTERED, "p=x%2F y", Map.of("p", "x/ y"))
        .append(2000, Folders.SCATTERED, "p=z", Map.of("p", "z"));
    table.delete(table.files().get(0), 1);
    rows = table.fingerprint();
    for (String name : Folders.entries(table.root)) {
      if (Files.isRegularFile(table.root.resolve(name))) {
        store.createIfAbsent(root + "/" + name, Files.readAllBytes(table.root.resolve(name)));
      }
    }
  }

  @AfterEach
  void stop() throws IOException {
    wire.close();
    store.close();
  }

  private Object[] words(int port, Object... first) {
    List<Object> words = new ArrayList<>(List.of(first));
    words.addAll(List.of("--table", root));
    Server.s3Settings(port).forEach((name, value) -> words.add("--conf=" + name + "=" + value));
    return words.toArray();
  }

  private Ran optimize(String permission) {
    return Ran.run(words(wire.port(), "--columns=a,b", "--target-file-size=8kB", permission));
  }

  private void download() throws IOException {
    for (Item item : store.list(root)) {
      Path file = table.root.resolve(item.location().substring(root.length() + 1));
      Files.createDirectories(file.getParent());
      try (InputStream in = store.open(item.location(), item.bytes())) {
        Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    assertThat(table.fingerprint()).isEqualTo(rows);
  }

  @Test
  void needsTheUsersWordAndSurvivesACollisionWithItsOwnRetry() throws IOException {
    optimize("--dry-run").exits(0);
    optimize("--output=" + folder.resolve("copy")).exits(0);
    assertThat(optimize("--verify").exits(2).err()).contains("--offline");
    AtomicBoolean cut = new AtomicBoolean();
    wire.cutAnswer = text -> text.matches(COMMIT) && !cut.getAndSet(true);

    optimize(PROMISE).exits(0);

    assertThat(cut).isTrue();
    assertThat(Ran.run(words(wire.port(), "--offline")).exits(0).out()).contains("Nothing to do");
    download();
    assertThat(table.version()).isEqualTo(4);
    assertThat(table.strays()).isEmpty();
    assertThat(Folders.entries(table.root.resolve("_inlay"))).containsExactly("layout");
    Ran.run(words(wire.port(), "undo")).exits(2);
    Ran.run(words(wire.port(), "undo", "--offline")).exits(0);
    download();
    assertThat(table.files()).allMatch(file -> file.get("path").asText().contains("/old-"));
  }

  @Test
  void anUnknownOutcomeDeletesNothing() throws IOException {
    wire.cutRequest = text -> text.matches(COMMIT);
    optimize("--offline").exits(4);
    wire.cutRequest = text -> false;

    optimize("--offline").exits(0);

    download();
    assertThat(table.strays()).hasSameSizeAs(table.files());
  }

  @Test
  void ofTwoProcessesThatRaceForOneVersionTheLoserKeepsOnlyItsOtherGroup() throws IOException {
    CompletableFuture<Ran> rival = new CompletableFuture<>();
    wire.cutRequest =
        text -> {
          if (text.matches(COMMIT) && !rival.isDone()) {
            try {
              rival.complete(
                  new Launch(
                          folder,
                          words(
                              minio.port(),
                              Launch.LAUNCHER,
                              "--columns=b",
                              "--full",
                              "--where=p = 'z'",
                              PROMISE))
                      .run());
            } catch (IOException | InterruptedException e) {
              rival.completeExceptionally(e);
            }
          }
          return false;
        };

    optimize(PROMISE).exits(3);

    rival.join().exits(0);
    download();
    assertThat(table.actions(4, "remove"))
        .singleElement()
        .matches(file -> file.at("/partitionValues/p").asText().equals("z"));
    assertThat(table.actions(5, "remove"))
        .singleElement()
        .matches(file -> file.has("deletionVector"));
    assertThat(table.strays()).isEmpty();
  }
}
