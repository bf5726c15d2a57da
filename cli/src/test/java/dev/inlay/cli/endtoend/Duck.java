package dev.inlay.cli.endtoend;

import static java.util.stream.Collectors.joining;

import dev.inlay.cli.Folders;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** Runs SQL in one DuckDB database for all tests, from any thread. */
final class Duck {
  private static DuckDBConnection database;

  private Duck() {}

  static void run(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first column, as text. */
  static List<String> values(String query) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (result.next()) {
        values.add(result.getString(1));
      }
      return values;
    }
  }

  /** The count and a hash of some rows, equal in any order. */
  static String fingerprint(String rows) throws SQLException {
    return values("SELECT count(*) || ' ' || coalesce(sum(hash(t)), 0) FROM (FROM " + rows + ") t")
        .get(0);
  }

  static String read(List<Path> files) {
    return "read_parquet(" + list(files) + ")";
  }

  static String list(List<Path> files) {
    return files.stream().map(Folders::literal).collect(joining(", ", "[", "]"));
  }

  private static synchronized Connection connect() throws SQLException {
    if (database == null) {
      database = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
      // Tests put different files at one path within a second.
      run("SET GLOBAL enable_external_file_cache = false");
      run("SET GLOBAL autoinstall_known_extensions = false");
    }
    return database.duplicate();
  }
}
