package dev.inlay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodingsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"3.3.4, false", "3.4.0, true"})
  void deltaEncodingsAreKeptFromASparkThatCannotReadThem(String version, boolean expected)
      throws Exception {
    try (DuckTable table = new DuckTable(directory)) {
      table.execute(
          "copy (select i, u(i, 1) k, md5(i::varchar) v from range(20000) t(i)) to '%s/a.parquet' (kv_metadata {'org.apache.spark.version': '%s'})"
              .formatted(table.root, version));
      table.optimize("k", table.bytes() / 4);
      table.optimize("i", table.bytes() / 3);

      assertThat(anyChunk(table, "encodings like '%DELTA%'")).isEqualTo(expected);
    }
  }

  @Test
  void aLargeDictionaryIsKeptWherePlainPagesWouldBeFarLarger() throws Exception {
    try (DuckTable table = new DuckTable(directory)) {
      table.append("", 2, 20_000, "u(i, 1) k, repeat(md5((i % 4000)::varchar), 32) v");
      table.optimize("k", 1 << 30);

      assertThat(anyChunk(table, "path_in_schema = 'v' and encodings not like '%DICTIONARY%'"))
          .isFalse();
    }
  }

  private static boolean anyChunk(DuckTable table, String condition) throws SQLException {
    return Boolean.parseBoolean(
        table.query(
            "select bool_or("
                + condition
                + ") from parquet_metadata('"
                + table.root
                + "/*.parquet')"));
  }
}
