package dev.inlay.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A DuckDB of its own, in memory. */
final class Duck implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  Duck() throws SQLException {
    // Without its file cache, DuckDB reads what a first query reads.
    run("SET autoinstall_known_extensions = false; SET enable_external_file_cache = false");
    run("SET TimeZone = 'UTC'");
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first row, with spaces between its values. */
  String row(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      List<String> values = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        values.add(result.getString(column));
      }
      return String.join(" ", values);
    }
  }

  static String quote(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  static String list(List<Path> files) {
    return files.stream().map(Duck::quote).collect(joining(", ", "[", "]"));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
