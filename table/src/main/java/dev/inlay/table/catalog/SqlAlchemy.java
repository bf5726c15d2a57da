package dev.inlay.table.catalog;

import dev.inlay.table.InlayException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the database URIs that pyiceberg takes into those of JDBC. */
final class SqlAlchemy {
  private static final Pattern SQLITE =
      Pattern.compile("(?:sqlite(?:\\+\\w+)?:///|jdbc:sqlite:(?!file:))([^?]*)(\\?.*)?");
  private static final Pattern POSTGRESQL =
      Pattern.compile(
          "postgres(?:ql)?(?:\\+\\w+)?://(?:([^:/]*)(?::([^@]*))?@)?([^/?]*)/?([^?]*)(\\?.*)?");

  private SqlAlchemy() {}

  /** User and password leave the URI, which libraries log. */
  static void translate(String uri, Map<String, String> properties) {
    Matcher sqlite = SQLITE.matcher(uri);
    Matcher postgresql = POSTGRESQL.matcher(uri);
    if (sqlite.matches()) {
      // The driver would create it.
      Path file = Path.of(sqlite.group(1)).toAbsolutePath();
      if (!Files.isRegularFile(file)) {
        throw InlayException.refused(
            "There is no SQLite catalog at "
                + file
                + ". Check the catalog's uri: an absolute path needs four slashes, as in sqlite:////data/catalog.db.");
      }
      properties.put("uri", "jdbc:sqlite:" + file);
      properties.putIfAbsent("jdbc.busy_timeout", "30000");
    } else if (postgresql.matches()) {
      putDecoded(properties, "jdbc.user", postgresql.group(1));
      putDecoded(properties, "jdbc.password", postgresql.group(2));
      String host = postgresql.group(3).isEmpty() ? "localhost" : postgresql.group(3);
      properties.put(
          "uri",
          "jdbc:postgresql://"
              + host
              + "/"
              + postgresql.group(4)
              + Objects.toString(postgresql.group(5), ""));
      properties.putIfAbsent("jdbc.socketTimeout", "120");
    } else if (!uri.startsWith("jdbc:")) {
      throw InlayException.refused(
          "The catalog's uri must start with sqlite:///, postgresql:// or jdbc:. Correct it.");
    }
  }

  private static void putDecoded(
      Map<String, String> properties, String name, @Nullable String text) {
    if (text != null) {
      String escaped = text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
      properties.putIfAbsent(name, URLDecoder.decode(escaped, StandardCharsets.UTF_8));
    }
  }
}
