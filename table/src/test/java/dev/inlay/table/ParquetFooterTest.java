package dev.inlay.table;

import static dev.inlay.table.Bounds.Rangeless.EMPTY;
import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;
import static dev.inlay.table.FakeParquet.int32;
import static dev.inlay.table.FakeParquet.int64;
import static dev.inlay.table.FakeParquet.leaf;
import static dev.inlay.table.FakeParquet.range;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFooterTest {
  private static final SchemaElement LONG = leaf("x", Type.INT64);
  private static final Statistics ONE_TO_TWO = range(int64(1), int64(2));

  @TempDir Path directory;

  /** The bounds of a file with a row group of ten rows for each of the statistics. */
  private Bounds bounds(SchemaElement leaf, Statistics... groups) throws IOException {
    FakeParquet file = new FakeParquet(leaf);
    for (Statistics statistics : groups) {
      file.group(10, statistics);
    }
    return footer(file).bounds(column("x", leaf));
  }

  private ParquetFooter footer(FakeParquet file) throws IOException {
    return FakeParquet.footerOf(file.write(directory.resolve("file")));
  }

  private static Column column(String name, SchemaElement leaf) {
    return new Column(List.of(name), Column.BY_NAME, ValueType.of(leaf), false);
  }

  private static Bounds between(long min, long max) {
    return new Bounds.Range(Value.of(min), Value.of(max));
  }

  @Test
  void aFileSpansItsRowGroupsAndNullsLieInNoRange() throws IOException {
    Statistics nulls = new Statistics().setNull_count(10);
    assertThat(bounds(LONG, ONE_TO_TWO, nulls, range(int64(-5), int64(0))))
        .isEqualTo(between(-5, 2));
    assertThat(bounds(LONG, nulls)).isEqualTo(EMPTY);
    assertThat(bounds(LONG)).isEqualTo(EMPTY);
  }

  @Test
  void oneDoubtfulRowGroupMakesTheFileUnknown() throws IOException {
    assertThat(bounds(LONG, ONE_TO_TWO, null)).isEqualTo(UNKNOWN);
    assertThat(bounds(LONG, ONE_TO_TWO, new Statistics().setNull_count(9))).isEqualTo(UNKNOWN);
    assertThat(bounds(LONG, ONE_TO_TWO, range(int64(2), int64(1)))).isEqualTo(UNKNOWN);
    assertThat(bounds(LONG, ONE_TO_TWO, new Statistics().setMin_value(int64(1))))
        .isEqualTo(UNKNOWN);
  }

  @Test
  void aNaNBoundIsNoBound() throws IOException {
    Statistics toNaN = range(int64(0), int64(Double.doubleToLongBits(Double.NaN)));
    assertThat(bounds(leaf("x", Type.DOUBLE), toNaN)).isEqualTo(UNKNOWN);
  }

  @Test
  void deprecatedBoundsHoldOnlyForSignedNumbers() throws IOException {
    Statistics old = new Statistics().setMin(int32(1)).setMax(int32(2));
    assertThat(bounds(leaf("x", Type.INT32), old)).isEqualTo(between(1, 2));
    assertThat(bounds(leaf("x", Type.INT32).setConverted_type(ConvertedType.UINT_32), old))
        .isEqualTo(UNKNOWN);
    assertThat(bounds(leaf("x", Type.BYTE_ARRAY), old)).isEqualTo(UNKNOWN);
    SchemaElement decimal =
        leaf("x", Type.BYTE_ARRAY).setConverted_type(ConvertedType.DECIMAL).setPrecision(9);
    assertThat(bounds(decimal, old)).isEqualTo(UNKNOWN);
    assertThat(bounds(decimal, range(new byte[] {-1, 0}, new byte[] {1})))
        .isEqualTo(between(-256, 1));
  }

  @Test
  void columnsAreFoundByNameOrIdAndComparedOnlyWithinADomain() throws IOException {
    ParquetFooter footer =
        footer(
            new FakeParquet(leaf("x", Type.INT64).setField_id(7))
                .group(3, ONE_TO_TWO)
                .group(0, (Statistics) null));
    assertThat(footer.rows()).isEqualTo(3);
    assertThat(footer.bounds(column("y", LONG))).isEqualTo(EMPTY);
    assertThat(footer.bounds(column("x", leaf("x", Type.INT32)))).isEqualTo(between(1, 2));
    assertThat(footer.bounds(column("x", leaf("x", Type.DOUBLE)))).isEqualTo(UNKNOWN);
    assertThat(footer.bounds(new Column(List.of("renamed"), 7, ValueType.of(LONG), false)))
        .isEqualTo(between(1, 2));
    assertThat(footer.bounds(new Column(List.of("x"), 8, ValueType.of(LONG), false)))
        .isEqualTo(EMPTY);
  }
}
