package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergPropertiesTest {
  @Test
  void pagesDictionariesAndFiltersFollowTheTable(@TempDir Path dir) throws IOException {
    IcebergWriter writer = IcebergWriter.events(dir, 2, "eu");
    writer.appendEvents("eu", 5000);
    writer
        .table
        .updateProperties()
        .set("write.parquet.page-row-limit", "500")
        .set("write.parquet.dict-encoding-enabled.column.region", "false")
        .set("write.parquet.stats-enabled.column.region", "false")
        .set("write.parquet.bloom-filter-enabled.column.id", "true")
        .set("write.parquet.bloom-filter-fpp.column.id", "0.000001")
        .set("write.parquet.bloom-filter-max-bytes", "20000")
        .commit();
    List<String> rows = writer.rows();
    writer.optimize();
    assertThat(writer.rows()).isEqualTo(rows);
    Path file = Path.of(writer.tasks("main").get(0).file().location());
    try (ParquetFileReader reader =
        ParquetFileReader.open(new org.apache.parquet.io.LocalInputFile(file))) {
      var columns = reader.getRowGroups().get(0).getColumns();
      assertThat(reader.readOffsetIndex(columns.get(0)).getPageCount()).isGreaterThan(10);
      assertThat(reader.readBloomFilter(columns.get(0)).getBitsetSize()).isEqualTo(16_384);
      assertThat(columns)
          .extracting(column -> column.hasDictionaryPage())
          .containsExactly(false, true, false);
      assertThat(columns)
          .extracting(column -> column.getStatistics().hasNonNullValue())
          .containsExactly(true, true, false);
    }
    writer.table.updateProperties().set("write.parquet.page-size-bytes", "big").commit();
    assertThat(Ran.run(writer.words("--full")).exits(2).out()).contains("page-size-bytes");
  }
}
