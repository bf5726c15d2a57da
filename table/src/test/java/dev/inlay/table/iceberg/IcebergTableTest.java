package dev.inlay.table.iceberg;

import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.iceberg.Rewrites.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import dev.inlay.table.WriteSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergTableTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void listsFilesByArrivalWithTheBoundsAskedFor(String version) {
    Fixture log = new Fixture(dir, Fixture.LOG, Fixture.BY_REGION, "format-version", version);
    List<String> arrivals =
        Stream.of("us", null, "null", "a b")
            .map(region -> log.appendLog(region).location())
            .toList();
    Set<String> tree = log.tree();
    IcebergTable table = log.open();

    Snapshot snapshot = table.scan(column -> column.name().equals("id"));

    assertThat(table.format()).isEqualTo("Iceberg v" + version);
    assertThat(snapshot.files()).extracting(DataFile::path).isEqualTo(arrivals);
    assertThat(snapshot.files())
        .extracting(DataFile::partition)
        .containsExactly("region=us", "region=null", "region=\"null\"", "region=a+b");
    assertThat(snapshot.files().get(1).bounds())
        .containsExactly(new Bounds.Range(Value.of(20), Value.of(39)));
    assertThat(snapshot.partitionColumns()).containsExactly("region");
    assertThat(log.tree()).isEqualTo(tree);
  }

  @Test
  void anEmptyTableHasNothingToCommit() {
    Fixture empty = new Fixture(dir, Fixture.LOG, Fixture.BY_REGION);
    assertThat(Rewrites.optimize(empty.open(), "url")).isEmpty();
    assertThat(empty.head()).isNull();
  }

  @Test
  void writeSettingsComeFromProperties() {
    Fixture log = new Fixture(dir, Fixture.LOG, Fixture.BY_REGION);
    assertThat(log.open().writeSettings())
        .isEqualTo(
            new WriteSettings(512 << 20, null, CompressionCodec.ZSTD, null, Set.of(), false));

    log.table
        .updateProperties()
        .set("write.target-file-size-bytes", "1000")
        .set("write.parquet.row-group-size-bytes", "100")
        .set("write.parquet.compression-codec", "gzip")
        .set("write.parquet.compression-level", "7")
        .set("write.parquet.bloom-filter-enabled.column.url", "true")
        .set("write.parquet.bloom-filter-enabled.column.id", "false")
        .set("write.parquet.bloom-filter-enabled.column.gone", "true")
        .commit();
    Column url = Rewrites.column(log.open().scan(column -> false), "url");
    assertThat(log.open().writeSettings())
        .isEqualTo(new WriteSettings(1000, 100L, CompressionCodec.GZIP, 7, Set.of(url), false));

    log.table.updateProperties().set("write.target-file-size-bytes", "1 GB").commit();
    assertFails(REFUSED, log.open()::writeSettings)
        .hasMessageContaining("write.target-file-size-bytes");
  }

  @Test
  void theSampleIsRepeatableAndReadByIceberg() {
    SampleTable.create(dir.resolve("a"), 1000);
    SampleTable.create(dir.resolve("b"), 1000);
    Fixture sample = new Fixture(dir.resolve("a"));
    assertThat(sample.rows())
        .hasSize(1000)
        .doesNotHaveDuplicates()
        .isEqualTo(new Fixture(dir.resolve("b")).rows());

    Snapshot snapshot = sample.open().scan(column -> SampleTable.KEYS.contains(column.name()));
    assertThat(snapshot.refusals()).isEmpty();
    assertThat(snapshot.files()).hasSize(48).allMatch(file -> file.bounds().size() == 3);
    assertFails(REFUSED, () -> SampleTable.create(dir, 10))
        .hasMessageContaining("not an empty folder");
  }
}
