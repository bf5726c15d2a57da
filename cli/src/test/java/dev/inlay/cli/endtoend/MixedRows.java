package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Folders.literal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Rows that draw every encoding out of the rewriter, and filters that read its indexes. */
final class MixedRows {
  static final String KEYS = "day,point.x";

  /**
   * Expressions of the row number {@code i} and its hash {@code h}. The columns {@code rare} and
   * {@code odd} follow a key, so that whole pages are null and only some row groups hold NaN.
   */
  private static final String COLUMNS =
      """
      i AS id,
      DATE '2024-01-01' + (h % 400)::INT AS day,
      {'x': (h // 400 % 1000)::INT, 'name': nullif('n' || h % 7, 'n3')} AS point,
      (i * 1000003 % 999999999989)::BIGINT AS serial,
      (h // 7 % 16 * 65536 + h // 1000 % 16 * 256 + h // 100000 % 16 + i // 16 * 1048576)::BIGINT AS packed,
      (h // 3 % 4000000000)::BIGINT - 2000000000 AS spread,
      CASE i % 3 WHEN 0 THEN -9223372036854775808 + i WHEN 1 THEN 9223372036854775807 - i END::BIGINT AS extreme,
      CASE i % 2 WHEN 0 THEN -2147483648 + i ELSE 2147483647 - i END::INT AS extreme32,
      CASE WHEN h % 400 < 20 AND h // 400 % 1000 < 100 THEN i::INT END AS rare,
      NULL::INT AS absent,
      CASE WHEN h % 400 < 50 AND i % 5 = 0 THEN 'NaN'::DOUBLE WHEN i % 1000 = 1 THEN '-0.0'::DOUBLE
           WHEN i % 1000 = 2 THEN 0.0::DOUBLE WHEN i % 11 > 0 THEN i / 4 END AS odd,
      CASE WHEN i % 9 = 0 THEN 'NaN'::FLOAT ELSE (i % 100)::FLOAT END AS ratio,
      h % 3 = 0 AS flag,
      CASE WHEN i % 4 > 0 THEN h % 400 < 100 END AS early,
      ((i - 5000) * 0.01)::DECIMAL(9, 2) AS price,
      ((i - 5000) * 1234567.891)::DECIMAL(18, 3) AS total,
      ((i - 5000)::DECIMAL(20, 0) * 123456789012345.6789)::DECIMAL(30, 4) AS huge,
      make_timestamp(1700000000000000 + i * 1001) AS moment,
      ['Oslo', 'Zürich', '東京', '', NULL][(h % 5)::INT + 1] AS city,
      CASE WHEN i % 13 > 0 THEN 'https://shop.example.com/' || i || repeat('é', i % 4) END AS url,
      encode('b' || h) AS bytes,
      CASE WHEN i % 7 > 0 THEN [CASE WHEN n <> 2 THEN i * 4 + n END FOR n IN range(i % 4)] END AS numbers,
      [['w' || (i + m) FOR m IN range(n)] FOR n IN range(i % 3)] AS words,
      CASE WHEN i % 5 > 0 THEN MAP {'a': {'on': i % 2 = 0, 'at': i}, 'k' || i % 3: NULL} END AS tags
      """;

  /** A comparison of a column with a value of an SQL type. */
  record Filter(String column, String comparison, String value, String type) {
    String sql() {
      return column
          + " "
          + comparison
          + (type.isEmpty() ? "" : " CAST('" + value + "' AS " + type + ")");
    }
  }

  static final List<Filter> FILTERS =
      List.of(
          new Filter("id", "=", "4242", "BIGINT"),
          new Filter("serial", "=", "77000231", "BIGINT"),
          new Filter("extreme", ">", "9223372036854775000", "BIGINT"),
          new Filter("extreme32", "=", "-2147483646", "INTEGER"),
          new Filter("url", "=", "https://shop.example.com/1005é", "STRING"),
          new Filter("url", "<", "https://shop.example.com/1002", "STRING"),
          new Filter("city", "=", "東京", "STRING"),
          new Filter("city", "=", "", "STRING"),
          new Filter("day", "=", "2024-06-01", "DATE"),
          new Filter("day", ">", "2025-01-25", "DATE"),
          new Filter("point.x", "<", "10", "INTEGER"),
          new Filter("rare", ">", "0", "INTEGER"),
          new Filter("rare", "IS NULL", "", ""),
          new Filter("absent", "IS NULL", "", ""),
          new Filter("odd", "=", "NaN", "DOUBLE"),
          new Filter("odd", "=", "25", "DOUBLE"),
          new Filter("odd", "<", "0.5", "DOUBLE"),
          new Filter("odd", ">", "4000", "DOUBLE"),
          new Filter("ratio", "=", "NaN", "FLOAT"),
          new Filter("ratio", "=", "7", "FLOAT"),
          new Filter("early", "=", "true", "BOOLEAN"),
          new Filter("price", "=", "-0.01", "DECIMAL(9, 2)"),
          new Filter("total", "<", "0", "DECIMAL(18, 3)"),
          new Filter("huge", "=", "-123456789012345.6789", "DECIMAL(30, 4)"),
          new Filter("huge", "<", "0", "DECIMAL(30, 4)"));

  private MixedRows() {}

  /** DuckDB writes a bloom filter wherever it writes a dictionary, so all columns get both. */
  static Path write(Path folder, int rows, String codec) throws IOException, SQLException {
    Duck.run(
        "COPY (SELECT "
            + COLUMNS
            + " FROM (SELECT i, hash(i) AS h FROM range("
            + rows
            + ") t(i))) TO "
            + literal(Files.createDirectories(folder).resolve("rows.parquet"))
            + " (COMPRESSION "
            + codec
            + ", DICTIONARY_SIZE_LIMIT "
            + rows
            + ", STRING_DICTIONARY_PAGE_SIZE_LIMIT "
            + rows * 50
            + ")");
    return folder;
  }
}
