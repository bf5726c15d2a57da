package dev.inlay.cli.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.inlay.table.s3.S3Store;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/**
 * Makes each kind of S3 request, to a stand-in on loopback, so that the JVM can list the classes
 * they need.
 */
public final class S3Training {
  private static final String OBJECT = "s3://bucket/table/object";
  private static final String LISTING =
      "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>table/object</Key><Size>1</Size>"
          + "<LastModified>2025-01-01T00:00:00.000Z</LastModified></Contents></ListBucketResult>";

  private S3Training() {}

  public static void main(String[] arguments) throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", S3Training::answer);
    server.start();
    try (S3Store store =
        new S3Store(
            Map.of(
                "s3.endpoint",
                "http://127.0.0.1:" + server.getAddress().getPort(),
                "s3.region",
                "us-east-1",
                "s3.access-key-id",
                "none",
                "s3.secret-access-key",
                "none",
                "fs.s3a.attempts.maximum",
                "0",
                "fs.s3a.retry.limit",
                "0"))) {
      store.writeText(OBJECT, "x");
      store.list("s3://bucket/table").forEach(store::readText);
      store.find(OBJECT + "-missing");
      store.delete(OBJECT);
    } finally {
      server.stop(0);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      exchange.getResponseHeaders().set("Last-Modified", "Wed, 01 Jan 2025 00:00:00 GMT");
      exchange.getResponseHeaders().set("ETag", "\"1\"");
      String uri = exchange.getRequestURI().toString();
      byte[] body = (uri.contains("list-type") ? LISTING : "x").getBytes(UTF_8);
      if (exchange.getRequestMethod().equals("GET")) {
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
      } else {
        exchange.getResponseHeaders().set("Content-Length", "1");
        exchange.sendResponseHeaders(uri.endsWith("-missing") ? 404 : 200, -1);
      }
    }
  }
}
