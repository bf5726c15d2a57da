package dev.inlay.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;

/** Serves a warehouse by Iceberg's own REST handlers, and by a stand-in for two calls of Glue. */
final class CatalogServer implements AutoCloseable {
  static final String TOKEN = "token-of-the-test";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Warehouse warehouse;
  volatile Supplier<Map<String, String>> vended = Map::of;

  /** Glue's own pointer to the table's metadata, and its version. */
  volatile String glueLocation;

  volatile int glueVersion;

  private record Answer(int status, String body) {}

  CatalogServer(Warehouse warehouse) throws IOException {
    this.warehouse = warehouse;
    glueLocation = ((BaseTable) warehouse.table).operations().current().metadataFileLocation();
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Answer answer =
                answer(
                    exchange,
                    new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            byte[] bytes = answer.body.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(answer.status, bytes.length);
            exchange.getResponseBody().write(bytes);
          }
        });
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  private Answer answer(HttpExchange exchange, String body) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    boolean signed =
        authorization.startsWith("AWS4-HMAC-SHA256 Credential=" + Server.KEY + "/")
            && authorization.contains("/eu-west-1/glue/");
    String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
    if (target != null) {
      return signed
          ? glue(target, JSON.readTree(body))
          : new Answer(400, "{\"__type\":\"AccessDeniedException\",\"message\":\"Unknown key\"}");
    } else if (path.endsWith("/oauth/tokens")) {
      return body.contains("client_secret=open-sesame")
          ? new Answer(200, "{\"access_token\":\"" + TOKEN + "\",\"token_type\":\"bearer\"}")
          : new Answer(
              401, "{\"error\":\"invalid_client\",\"error_description\":\"" + body + "\"}");
    } else if (!signed && !authorization.equals("Bearer " + TOKEN)) {
      return error(401, "Not accepted: " + authorization);
    } else if (path.endsWith("/config")) {
      return new Answer(
          200,
          "{\"defaults\":{},\"overrides\":{\"io-impl\":\"org.apache.iceberg.aws.s3.S3FileIO\"}}");
    } else if (!path.endsWith("/namespaces/db/tables/t")) {
      return error(404, "No such table");
    }
    try {
      TableMetadata metadata =
          (body.isEmpty()
                  ? CatalogHandlers.loadTable(warehouse.catalog, Warehouse.NAME, SnapshotMode.ALL)
                  : CatalogHandlers.updateTable(
                      warehouse.catalog, Warehouse.NAME, UpdateTableRequestParser.fromJson(body)))
              .tableMetadata();
      LoadTableResponse.Builder response = LoadTableResponse.builder().withTableMetadata(metadata);
      Map<String, String> keys = vended.get();
      if (!keys.isEmpty()) {
        response.addCredential(
            ImmutableCredential.builder().prefix(metadata.location()).config(keys).build());
      }
      return new Answer(200, LoadTableResponseParser.toJson(response.build()));
    } catch (CommitFailedException e) {
      return error(409, "The table has changed");
    }
  }

  private static Answer error(int status, String message) {
    return new Answer(
        status,
        "{\"error\":{\"type\":\"Error\",\"code\":" + status + ",\"message\":\"" + message + "\"}}");
  }

  private synchronized Answer glue(String target, JsonNode request) throws IOException {
    if (target.endsWith(".GetTable")) {
      return new Answer(
          200,
          JSON.writeValueAsString(
              Map.of(
                  "Table",
                  Map.of(
                      "Name",
                      "t",
                      "DatabaseName",
                      "db",
                      "VersionId",
                      "" + glueVersion,
                      "Parameters",
                      Map.of("table_type", "ICEBERG", "metadata_location", glueLocation)))));
    } else if (!request.path("VersionId").asText().equals("" + glueVersion)) {
      return new Answer(400, "{\"__type\":\"ConcurrentModificationException\"}");
    }
    glueLocation = request.at("/TableInput/Parameters/metadata_location").asText();
    glueVersion++;
    warehouse.catalog.dropTable(Warehouse.NAME, false);
    warehouse.catalog.registerTable(Warehouse.NAME, glueLocation);
    return new Answer(200, "{}");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
