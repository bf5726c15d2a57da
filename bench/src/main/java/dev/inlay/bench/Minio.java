package dev.inlay.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/** An S3 server on loopback, with one bucket and a password of its own. */
record Minio(Process process, String endpoint, String secret) implements AutoCloseable {
  static final String BUCKET = "s3a://bench";
  private static final String USER = "bench";
  private static final String REGION = "us-east-1";

  static Minio start(Path program, Path folder) throws IOException, InterruptedException {
    if (!Files.isExecutable(program)) {
      throw new IOException(
          "%s is no program. Install MinIO (conda-forge's minio-server), and name it with --minio."
              .formatted(program));
    }
    Files.createDirectories(folder.resolve("data/bench"));
    String address;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    String secret = UUID.randomUUID().toString();
    ProcessBuilder builder =
        new ProcessBuilder(
                program.toAbsolutePath().toString(),
                "server",
                "data",
                "--quiet",
                "--certs-dir",
                "certs",
                "--address",
                address)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().putAll(Map.of("MINIO_ROOT_USER", USER, "MINIO_ROOT_PASSWORD", secret));
    builder
        .environment()
        .putAll(Map.of("MINIO_BROWSER", "off", "MINIO_UPDATE", "off", "MINIO_CI_CD", "on"));
    Minio minio = new Minio(builder.start(), "http://" + address, secret);
    for (int attempt = 0; attempt < 600 && minio.process.isAlive(); attempt++) {
      try {
        URI.create(minio.endpoint + "/minio/health/cluster").toURL().openStream().close();
        return minio;
      } catch (IOException notYet) {
        Thread.sleep(100);
      }
    }
    minio.close();
    throw new IOException("MinIO did not start: " + Files.readString(folder.resolve("log")));
  }

  Configuration hadoop() {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.s3a.endpoint", endpoint);
    hadoop.set("fs.s3a.endpoint.region", REGION);
    hadoop.set("fs.s3a.path.style.access", "true");
    hadoop.set("fs.s3a.access.key", USER);
    hadoop.set("fs.s3a.secret.key", secret);
    hadoop.set(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    return hadoop;
  }

  List<String> inlayOptions() {
    return List.of(
        "--offline",
        "--conf=s3.endpoint=" + endpoint,
        "--conf=s3.region=" + REGION,
        "--conf=s3.access-key-id=" + USER,
        "--conf=s3.secret-access-key=" + secret);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
