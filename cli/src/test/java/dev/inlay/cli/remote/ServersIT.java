package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Ran;
import dev.inlay.table.s3.AwsIdentity;
import dev.inlay.table.s3.S3Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;

/** Iceberg tables on MinIO. */
@Tag("slow")
class ServersIT {
  private static Server minio;
  @TempDir Path folder;
  private Warehouse warehouse;
  private Wire wire;
  private Map<String, String> settings;

  @BeforeAll
  static void startMinio(@TempDir Path folder) throws Exception {
    minio = Server.minio(folder);
  }

  @AfterAll
  static void stopMinio() {
    Optional.ofNullable(minio).ifPresent(Server::close);
  }

  @BeforeEach
  void start() throws Exception {
    warehouse =
        new Warehouse(
            folder,
            "s3://bucket/" + UUID.randomUUID() + "/a b%2F:c",
            Server.s3Settings(minio.port()));
    wire = new Wire(minio.port());
    settings = Server.s3Settings(wire.port());
    settings.put("uri", warehouse.sqliteUri());
  }

  @AfterEach
  void stop() throws IOException {
    wire.close();
    warehouse.close();
  }

  @Test
  void encryptsAndNeedsNoConnectionForAnOpenFile() throws IOException {
    Set<Boolean> encrypted = ConcurrentHashMap.newKeySet();
    wire.cutRequest =
        text -> {
          if (text.matches("(?s)PUT \\S*\\.parquet.*")) {
            encrypted.add(text.contains("x-amz-server-side-encryption: AES256"));
          }
          return false;
        };
    settings.putAll(Map.of("s3.sse.type", "s3", "fs.s3a.connection.maximum", "2"));
    warehouse.assertRoundTrip(settings);
    assertThat(encrypted).containsExactly(true);
  }

  @Test
  void postgresql(@TempDir Path database) throws Exception {
    try (Server server = Server.postgresql(database);
        Warehouse other =
            new Warehouse(folder, "s3a://bucket/" + UUID.randomUUID(), jdbc(server))) {
      String address = "@127.0.0.1:" + server.port() + "/postgres";
      settings.put(
          "uri",
          "postgresql+psycopg2://inlay:"
              + java.net.URLEncoder.encode(Server.SECRET, StandardCharsets.UTF_8)
              + address);
      other.assertRoundTrip(settings);
      assertThat(Warehouse.run("scan", settings).exits(0).out()).doesNotContain("s3cr3t");
      settings.put("uri", "postgresql://inlay:wrong-w0rd" + address);
      assertThat(Warehouse.run("run", settings).exits(1).err())
          .contains("authentication")
          .doesNotContain("wrong-w0rd");
    }
  }

  private static Map<String, String> jdbc(Server server) {
    Map<String, String> properties = Server.s3Settings(minio.port());
    properties.putAll(
        Map.of(
            "uri",
            "jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres",
            "jdbc.user",
            "inlay",
            "jdbc.password",
            Server.SECRET));
    return properties;
  }

  @Test
  void takesARoleOrHadoopsOwnCredentials() {
    Map<String, String> role = new HashMap<>(settings);
    role.putAll(
        Map.of(
            "s3.role-arn",
            "arn:aws:iam::123456789012:role/test",
            "s3.sts-endpoint",
            "http://127.0.0.1:" + minio.port()));
    wire.cutRequest = text -> text.contains("Credential=" + Server.KEY);
    Warehouse.run("scan", role).exits(0);
    wire.cutRequest = text -> false;
    settings.put("fs.s3a.access.key", settings.remove("s3.access-key-id"));
    settings.put("fs.s3a.secret.key", settings.remove("s3.secret-access-key"));
    settings.put(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    Warehouse.run("scan", settings).exits(0);
  }

  @Test
  void wrongKeysFailAndAreNotPrinted() {
    settings.put("s3.secret-access-key", "wrong-k3y");
    Ran ran = Warehouse.run("run", settings, "--json").exits(1);
    assertThat(ran.out() + ran.err()).contains("S3 credentials").doesNotContain("wrong-k3y");
  }

  @Test
  void aCutUploadLosesAndLeavesNothing() throws IOException {
    AtomicInteger uploads = new AtomicInteger();
    wire.cutAnswer =
        text -> text.matches("(?s)PUT \\S*\\.parquet.*") && uploads.incrementAndGet() > 1;
    assertThat(Warehouse.run("run", settings).exits(1).err()).contains("Cannot write", "network");
    warehouse.assertWhole();
    assertThat(warehouse.storedFiles()).hasSize(4);
  }

  @Test
  void vendedCredentialsAreRenewedInMidRun() throws IOException {
    Set<String> issued = ConcurrentHashMap.newKeySet();
    Set<String> expired = ConcurrentHashMap.newKeySet();
    try (CatalogServer server = new CatalogServer(warehouse);
        StsClient sts =
            StsClient.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(java.net.URI.create("http://127.0.0.1:" + minio.port()))
                .credentialsProvider(AwsIdentity.create(AwsIdentity.of("s3", settings)))
                .build()) {
      server.vended =
          () -> {
            var keys =
                sts.assumeRole(
                        request ->
                            request
                                .roleArn("arn:aws:iam::123456789012:role/test")
                                .roleSessionName("test"))
                    .credentials();
            issued.add(keys.accessKeyId());
            return Map.of(
                "s3.access-key-id",
                keys.accessKeyId(),
                "s3.secret-access-key",
                keys.secretAccessKey(),
                "s3.session-token",
                keys.sessionToken(),
                "s3.session-token-expires-at-ms",
                Long.toString(System.currentTimeMillis() + 1000));
          };
      wire.cutRequest = text -> expired.stream().anyMatch(text::contains);
      settings.putAll(
          Map.of(
              "uri",
              "http://127.0.0.1:" + server.port(),
              "token",
              CatalogServer.TOKEN,
              "s3.secret-access-key",
              "not-the-one"));
      Ran.disturbed(
              stop -> {
                new java.util.concurrent.CompletableFuture<>()
                    .completeOnTimeout(null, 1100, java.util.concurrent.TimeUnit.MILLISECONDS)
                    .join();
                expired.addAll(issued);
              },
              Warehouse.words("run", settings))
          .exits(0);
    }
    assertThat(issued).hasSizeGreaterThan(expired.size());
    warehouse.assertWhole();
  }

  @Test
  void aTableByPathNeedsTheUsersWordAndSurvivesACollisionWithItsOwnRetry() throws IOException {
    String root = warehouse.table.location();
    assertThat(Warehouse.run("run", settings, "--table", root, "--offline").exits(2).err())
        .contains("--catalog");
    try (S3Store store = new S3Store(Server.s3Settings(minio.port()))) {
      String metadata =
          ((org.apache.iceberg.BaseTable) warehouse.table)
              .operations()
              .current()
              .metadataFileLocation();
      store.move(metadata, root + "/metadata/v1.metadata.json");
      store.list(root + "/metadata").stream()
          .map(S3Store.Item::location)
          .filter(file -> file.matches(".*/0000.*json"))
          .forEach(store::delete);
      Warehouse.run("run", settings, "--table", root, "--dry-run").exits(0);
      assertThat(Warehouse.run("run", settings, "--table", root).exits(2).err())
          .contains("--offline");

      AtomicBoolean cut = new AtomicBoolean();
      wire.cutAnswer =
          text ->
              text.matches("(?s)PUT \\S*v2.metadata.json.*If-None-Match.*") && !cut.getAndSet(true);
      Warehouse.run("run", settings, "--table", root, "--conf", "inlay.conditional-commits=true")
          .exits(0);
      assertThat(cut).isTrue();
      assertThat(store.createIfAbsent(root + "/metadata/v2.metadata.json", new byte[1])).isFalse();
      String version = store.readText(store.find(root + "/metadata/version-hint.text"));
      warehouse.catalog.dropTable(Warehouse.NAME, false);
      warehouse.catalog.registerTable(
          Warehouse.NAME, root + "/metadata/v" + version + ".metadata.json");
      warehouse.assertWhole();
      assertThat(warehouse.storedFiles()).hasSize(4 + warehouse.liveFiles().size());
      Warehouse.run("undo", settings, "--table", root, "--offline").exits(0);
    }
  }
}
