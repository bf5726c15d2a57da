package dev.inlay.cli.remote;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server program that a test class starts and stops. */
public record Server(Process process, int port) implements AutoCloseable {
  static final String KEY = "inlay-test";
  public static final String SECRET = "s3cr3t-of/the@test";

  public static Server minio(Path folder) throws Exception {
    String program = System.getProperty("minio");
    assumeTrue(program != null, "-Dminio names no program");
    Files.createDirectories(folder.resolve("data/bucket"));
    int port = freePort();
    ProcessBuilder builder =
        new ProcessBuilder(
            program,
            "server",
            folder.resolve("data").toString(),
            "--quiet",
            "--certs-dir",
            folder.resolve("certs").toString(),
            "--address",
            "127.0.0.1:" + port);
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off",
                "MINIO_CI_CD",
                "on",
                "MINIO_KMS_SECRET_KEY",
                "test:" + java.util.Base64.getEncoder().encodeToString(new byte[32])));
    return start(
        builder,
        folder,
        port,
        () ->
            java.net
                .URI
                .create("http://127.0.0.1:" + port + "/minio/health/cluster")
                .toURL()
                .openStream());
  }

  static Server postgresql(Path folder) throws Exception {
    String programs = System.getProperty("postgresql");
    assumeTrue(programs != null, "-Dpostgresql names no folder of programs");
    Files.setPosixFilePermissions(
        folder, java.nio.file.attribute.PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(folder.resolve("password"), SECRET);
    int port = freePort();
    // PostgreSQL refuses to run as root.
    List<String> words =
        new ArrayList<>(
            System.getProperty("user.name").equals("root")
                ? List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
                : List.of());
    words.addAll(
        List.of(
            "sh",
            "-c",
            "\"$0/initdb\" -N -U inlay -A scram-sha-256 --pwfile password data && exec \"$0/postgres\" -F -D data -k '' -h 127.0.0.1 -p $1",
            programs,
            Integer.toString(port)));
    return start(
        new ProcessBuilder(words),
        folder,
        port,
        () ->
            java.sql.DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "inlay", SECRET));
  }

  private static Server start(
      ProcessBuilder builder,
      Path folder,
      int port,
      java.util.concurrent.Callable<AutoCloseable> probe)
      throws Exception {
    Path log = folder.resolve("log");
    Process process =
        builder
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (int attempt = 0; ; attempt++) {
      try {
        probe.call().close();
        return new Server(process, port);
      } catch (IOException | java.sql.SQLException e) {
        if (attempt == 1200 || !process.isAlive()) {
          process.destroyForcibly();
          throw new AssertionError("The server did not start: " + Files.readString(log), e);
        }
        Thread.sleep(100);
      }
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Static credentials, a loopback endpoint, and few retries. */
  public static Map<String, String> s3Settings(int port) {
    return new HashMap<>(
        Map.of(
            "s3.endpoint",
            "http://127.0.0.1:" + port,
            "s3.region",
            "us-east-1",
            "s3.access-key-id",
            KEY,
            "s3.secret-access-key",
            SECRET,
            "fs.s3a.attempts.maximum",
            "0",
            "fs.s3a.retry.limit",
            "1",
            "fs.s3a.retry.interval",
            "10ms"));
  }

  @Override
  public void close() {
    process.destroy();
    process
        .onExit()
        .completeOnTimeout(process, 10, java.util.concurrent.TimeUnit.SECONDS)
        .join()
        .destroyForcibly();
  }
}
