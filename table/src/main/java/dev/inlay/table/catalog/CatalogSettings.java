package dev.inlay.table.catalog;

import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import dev.inlay.table.s3.AwsIdentity;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One catalog's properties, under the names that Iceberg's Java library knows. */
public final class CatalogSettings {
  private static final String TYPE = "type";

  /** The names in pyiceberg's {@code auth} section, and Java's. */
  private static final Map<String, String> AUTH =
      Map.of(
          "auth.basic.username", "rest.auth.basic.username",
          "auth.basic.password", "rest.auth.basic.password",
          "auth.oauth2.token_url", "oauth2-server-uri",
          "auth.oauth2.scope", "scope");

  private CatalogSettings() {}

  /**
   * The settings given outrank the environment, which outranks the file. The result has a {@code
   * type} or a {@code catalog-impl}.
   */
  public static Map<String, String> of(
      String name,
      Map<String, String> given,
      Map<String, String> environment,
      Path workingDirectory) {
    Map<String, Map<String, String>> known = PyIcebergConfig.read(environment, workingDirectory);
    Map<String, String> properties =
        new HashMap<>(known.getOrDefault(name.toLowerCase(Locale.ROOT), Map.of()));
    properties.putAll(given);
    Secrets.remember(properties);
    if (Stream.of(TYPE, "uri", "catalog-impl").noneMatch(properties::containsKey)) {
      throw InlayException.refused(
          "The catalog "
              + name
              + " has no uri and no type. Give them with --conf uri=..., or in "
              + PyIcebergConfig.FILE
              + "."
              + (known.isEmpty()
                  ? ""
                  : " Configured catalogs: " + String.join(", ", known.keySet()) + "."));
    }
    if (!properties.containsKey("catalog-impl")) {
      translate(name, properties);
    }
    Secrets.remember(properties);
    return properties;
  }

  private static void translate(String name, Map<String, String> properties) {
    String type =
        properties
            .computeIfAbsent(TYPE, key -> inferType(name, require(name, properties, "uri")))
            .toLowerCase(Locale.ROOT);
    properties.put(TYPE, type.equals("sql") ? "jdbc" : type);
    switch (type) {
      case "sql", "jdbc" -> {
        SqlAlchemy.translate(require(name, properties, "uri"), properties);
        // Inlay makes no tables, neither the catalog's own nor any in its warehouse.
        properties.putIfAbsent("jdbc.init-catalog-tables", "false");
        properties.putIfAbsent("warehouse", "unused");
      }
      case "rest" -> {
        require(name, properties, "uri");
        rest(properties);
      }
      case "glue" -> useAws("glue", properties);
      case "hadoop" -> require(name, properties, "warehouse");
      default -> {}
    }
  }

  private static String require(String name, Map<String, String> properties, String key) {
    String value = properties.get(key);
    if (value == null || value.isBlank()) {
      throw InlayException.refused(
          "The catalog " + name + " has no " + key + ". Give it with --conf " + key + "=...");
    }
    return value;
  }

  private static String inferType(String name, String uri) {
    if (uri.startsWith("http")) {
      return "rest";
    } else if (uri.startsWith("thrift")) {
      return "hive";
    } else if (uri.matches("(sqlite|postgres|jdbc:).*")) {
      return "jdbc";
    }
    throw InlayException.refused(
        "The uri of the catalog "
            + name
            + " does not show its type. Add --conf type=rest, sql, glue or hadoop.");
  }

  private static void rest(Map<String, String> properties) {
    AUTH.forEach((python, java) -> copy(properties, python, java));
    String secret = properties.get("auth.oauth2.client_secret");
    if (secret != null) {
      properties.putIfAbsent(
          "credential", properties.getOrDefault("auth.oauth2.client_id", "") + ":" + secret);
    }
    String auth = properties.get("auth.type");
    if (auth != null) {
      properties.putIfAbsent(
          "rest.auth.type", auth.equals("noop") ? "none" : auth.replace("legacy", ""));
    }
    if (Boolean.parseBoolean(properties.get("rest.sigv4-enabled"))
        || "sigv4".equals(properties.get("rest.auth.type"))) {
      useAws("rest", properties);
      copy(properties, "client.region", "rest.signing-region");
    }
    String delegation = "header.X-Iceberg-Access-Delegation";
    if (properties.keySet().stream().noneMatch(delegation::equalsIgnoreCase)) {
      properties.put(delegation, "vended-credentials");
    }
    // A cached table would bring its old credentials.
    properties.put("rest-table-cache.max-entries", "0");
    properties.putIfAbsent("rest.client.connection-timeout-ms", "30000");
    properties.putIfAbsent("rest.client.socket-timeout-ms", "120000");
  }

  private static void useAws(String service, Map<String, String> properties) {
    String provider = "client.credentials-provider";
    Map<String, String> identity = AwsIdentity.of(service, properties);
    if (properties.putIfAbsent(provider, AwsIdentity.class.getName()) == null) {
      identity.forEach((name, value) -> properties.put(provider + "." + name, value));
    }
    Optional.ofNullable(identity.get("region"))
        .ifPresent(region -> properties.put("client.region", region));
  }

  private static void copy(Map<String, String> properties, String from, String to) {
    Optional.ofNullable(properties.get(from)).ifPresent(value -> properties.putIfAbsent(to, value));
  }
}
