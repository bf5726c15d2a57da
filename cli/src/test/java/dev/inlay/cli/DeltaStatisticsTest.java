package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run writes into the log about its files. */
class DeltaStatisticsTest {
  @TempDir Path folder;

  private static JsonNode optimize(DeltaWriter table, String keys, String fileSize) {
    String rows = table.fingerprint();
    JsonNode report =
        Ran.run(
                "--table",
                table.root,
                "--columns",
                keys,
                "--target-file-size",
                fileSize,
                "--full",
                "--json")
            .exits(0)
            .json();
    assertThat(table.fingerprint()).isEqualTo(rows);
    return report;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          long | [9007199254740993, -1] | -1 | 9007199254740993
          byte | [-128, 127]::TINYINT[] | -128 | 127
          float | ['0.1', 'inf']::FLOAT[] | 0.10000000149011612 | "Infinity"
          decimal(9,8) | [-0.00000001, 1]::DECIMAL(9, 8)[] | -0.00000001 | 1.00000000
          decimal(38,1) | [-12345678901234567890123.5, 2]::DECIMAL(38, 1)[] | -12345678901234567890123.5 | 2.0
          date | ['0001-01-01', '9999-12-31']::DATE[] | "0001-01-01" | "9999-12-31"
          timestamp | ['1969-12-31 23:59:59.9995Z', '2024-01-01 00:00:00.000001Z']::TIMESTAMPTZ[] | "1969-12-31T23:59:59.999Z" | "2024-01-01T00:00:00.001Z"
          timestamp_ntz | ['2024-01-01', '9999-12-31 23:59:59.999999']::TIMESTAMP[] | "2024-01-01T00:00:00.000" | "9999-12-31T23:59:59.999"
          string | [repeat('a', 40), concat(repeat('é', 31), chr(1114111), 'z')] | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" | "ééééééééééééééééééééééééééééééê"
          double | ['1', 'nan']::DOUBLE[] | 1.0 |
          date | ['2024-01-01', '10000-01-01']::DATE[] | "2024-01-01" |
          """)
  void boundsHoldAndAreAsTightAsTheLogAllows(String type, String values, String min, String max)
      throws IOException {
    DeltaWriter table = new DeltaWriter(folder, "id long, v " + type).define();
    table.append(3, "i AS id, (" + values + ")[i + 1] AS v");

    optimize(table, "id", "1MB");

    // Without one maximum there are none: delta-rs would skip the file for filters on that column.
    assertThat(table.files().get(0).get("stats").asText())
        .isEqualTo(
            "{\"numRecords\":3,\"minValues\":{\"id\":0,\"v\":"
                + min
                + (max == null ? "" : "},\"maxValues\":{\"id\":2,\"v\":" + max)
                + "},\"nullCount\":{\"id\":0,\"v\":1},\"tightBounds\":true}");
  }

  @Test
  void aKeyWithALongSharedPrefixPrunes() throws IOException {
    DeltaWriter table = new DeltaWriter(folder, "url string").define();
    table.append(6000, "repeat('https://example.com/', 3) || hash(i) AS url");

    assertThat(optimize(table, "url", "16kB").at("/skipRatio/after").asDouble()).isGreaterThan(0.7);
    for (JsonNode file : table.files()) {
      JsonNode statistics = DeltaWriter.statistics(file);
      assertThat(
              statistics.at("/minValues/url").asText()
                  + " "
                  + statistics.at("/maxValues/url").asText())
          .isEqualTo(
              DeltaWriter.query(
                  "SELECT min(url) || ' ' || max(url) FROM " + Folders.literal(table.path(file))));
    }
  }

  @ParameterizedTest
  @CsvSource({"delta.dataSkippingNumIndexedCols, 2", "delta.dataSkippingStatsColumns, '`ID`, a'"})
  void aKeyOutsideTheStatisticsColumnsIsNamed(String property, String value) throws IOException {
    DeltaWriter table =
        new DeltaWriter(folder, DeltaWriter.SCATTERED).property(property, value).define();
    table.append(6000, Folders.SCATTERED);

    assertThat(optimize(table, "a,b", "16kB").toString())
        .contains("Column b lies outside the table's statistics columns")
        .doesNotContain("Column a lies");
    assertThat(DeltaWriter.statistics(table.files().get(0)).get("maxValues").fieldNames())
        .toIterable()
        .containsExactly("id", "a");
  }

  @Test
  void filesFromBeforeANewOrWiderColumnMergeWithTheRest() throws IOException {
    DeltaWriter table = new DeltaWriter(folder, "id long, a long, c string").define();
    table.append(10, "i::INT AS a, i AS id").append(10, "i AS id, i AS a, 'x' AS c");

    optimize(table, "a", "1MB");

    assertThat(table.files()).hasSize(1);
    assertThat(DeltaWriter.statistics(table.files().get(0)).at("/nullCount/c").asInt())
        .isEqualTo(10);
  }
}
