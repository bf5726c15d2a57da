package dev.inlay.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Writes and reads Parquet folders with DuckDB. */
public final class Folders {
  /** An ascending id, and two columns that are scattered over every file. */
  public static final String SCATTERED =
      "i AS id, (hash(i) % 100000)::INT AS a, (hash(i + 1000000) % 100000)::INT AS b";

  private Folders() {}

  /** Four files, whose columns are expressions of the row number {@code i}. */
  public static Path write(Path folder, int rowsPerFile, String columns) throws IOException {
    Files.createDirectories(folder);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      for (int file = 0; file < 4; file++) {
        statement.execute(
            "COPY (SELECT "
                + columns
                + " FROM range("
                + file * rowsPerFile
                + ", "
                + (file + 1) * rowsPerFile
                + ") t(i)) TO "
                + literal(folder.resolve("part-" + file + ".parquet")));
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return folder;
  }

  public static Path scattered(Path folder) throws IOException {
    return write(folder, 10_000, SCATTERED);
  }

  /** Equal for folders with the same rows in any order. */
  public static String fingerprint(Path folder) throws IOException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT count(*) || ' ' || sum(hash(t)) FROM read_parquet("
                    + literal(folder.resolve("**/*.parquet"))
                    + ") t")) {
      result.next();
      return result.getString(1);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  /** Everything below a folder, hidden or not. */
  public static List<String> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.walk(folder)) {
      return entries.skip(1).map(entry -> folder.relativize(entry).toString()).sorted().toList();
    }
  }

  public static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
