package dev.inlay.rewriter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Judges files with parquet-java alone: its decoders, its codecs and its comparators. */
final class FileOracle {
  private static final ParquetReadOptions OPTIONS =
      ParquetReadOptions.builder(new PlainParquetConfiguration())
          .usePageChecksumVerification(true)
          .build();

  /** One entry of a column; the value is null below the greatest definition level. */
  record Entry(int repetition, int definition, Object value) {}

  private FileOracle() {}

  /** Each row's entries, column by column. */
  static List<List<List<Entry>>> rows(InputFile file) throws IOException {
    List<List<List<Entry>>> rows = new ArrayList<>();
    try (ParquetFileReader reader = ParquetFileReader.open(file, OPTIONS)) {
      for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
        PageReadStore group = pages;
        var columns =
            reader.getFileMetaData().getSchema().getColumns().stream()
                .map(column -> read(column, group))
                .toList();
        IntStream.range(0, (int) group.getRowCount())
            .forEach(row -> rows.add(columns.stream().map(column -> column.get(row)).toList()));
      }
    }
    return rows;
  }

  static void assertStatisticsHold(InputFile file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(file, OPTIONS)) {
      for (int group = 0; group < reader.getRowGroups().size(); group++) {
        PageReadStore pages = reader.readRowGroup(group);
        for (ColumnChunkMetaData chunk : reader.getRowGroups().get(group).getColumns()) {
          List<List<Entry>> rows =
              read(
                  reader
                      .getFileMetaData()
                      .getSchema()
                      .getColumnDescription(chunk.getPath().toArray()),
                  pages);
          assertChunk(chunk, values(rows), reader.readBloomFilter(chunk));
          assertPages(
              chunk.getPrimitiveType(),
              rows,
              reader.readColumnIndex(chunk),
              reader.readOffsetIndex(chunk));
        }
      }
    }
  }

  private static void assertChunk(
      ColumnChunkMetaData chunk, List<Object> values, BloomFilter bloomFilter) {
    PrimitiveType type = chunk.getPrimitiveType();
    Statistics<?> statistics = chunk.getStatistics();
    assertThat(statistics.getNumNulls()).isEqualTo(chunk.getValueCount() - values.size());
    assertThat(statistics.hasNonNullValue())
        .as("bounds of %s", type)
        .isEqualTo(!values.isEmpty() && isBounded(type, values));
    if (statistics.hasNonNullValue()) {
      assertBounds(type, statistics.getMinBytes(), statistics.getMaxBytes(), values, 1000);
    }
    assertThat(values)
        .allMatch(value -> bloomFilter == null || bloomFilter.findHash(bloomFilter.hash(value)));
  }

  private static void assertPages(
      PrimitiveType type, List<List<Entry>> rows, ColumnIndex index, OffsetIndex offsets) {
    assertThat(index != null)
        .as("column index of %s", type)
        .isEqualTo(isBounded(type, values(rows)));
    Statistics<?> previous = null;
    for (int page = 0; index != null && page < offsets.getPageCount(); page++) {
      List<List<Entry>> pageRows =
          rows.subList(
              (int) offsets.getFirstRowIndex(page),
              (int) offsets.getLastRowIndex(page, rows.size()) + 1);
      List<Object> values = values(pageRows);
      assertThat(index.getNullCounts().get(page))
          .isEqualTo(pageRows.stream().mapToLong(List::size).sum() - values.size());
      assertThat(index.getNullPages().get(page)).isEqualTo(values.isEmpty());
      if (!values.isEmpty()) {
        Statistics<?> bounds =
            assertBounds(
                type,
                index.getMinValues().get(page).array(),
                index.getMaxValues().get(page).array(),
                values,
                200);
        int direction =
            index.getBoundaryOrder() == BoundaryOrder.ASCENDING
                ? 1
                : index.getBoundaryOrder() == BoundaryOrder.DESCENDING ? -1 : 0;
        if (previous != null) {
          assertThat(
                  direction * order(type).compare(previous.genericGetMin(), bounds.genericGetMin()))
              .isNotPositive();
          assertThat(
                  direction * order(type).compare(previous.genericGetMax(), bounds.genericGetMax()))
              .isNotPositive();
        }
        previous = bounds;
      }
    }
  }

  /**
   * A bound holds, is valid text where the column is, and is a value itself unless that is too
   * long.
   */
  private static Statistics<?> assertBounds(
      PrimitiveType type, byte[] min, byte[] max, List<Object> values, int exactLength) {
    Statistics<?> bounds = Statistics.getBuilderForReading(type).withMin(min).withMax(max).build();
    Object least = Collections.min(values, order(type));
    Object greatest = Collections.max(values, order(type));
    assertThat(order(type).compare(bounds.genericGetMin(), least))
        .as("min of %s", type)
        .isBetween(isLong(least, exactLength) ? Integer.MIN_VALUE : 0, 0);
    assertThat(order(type).compare(bounds.genericGetMax(), greatest))
        .as("max of %s", type)
        .isBetween(0, isLong(greatest, exactLength) ? Integer.MAX_VALUE : 0);
    if (LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation())) {
      assertThat(List.of(min, max))
          .allMatch(
              bound ->
                  Arrays.equals(
                      new String(bound, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8),
                      bound));
    }
    return bounds;
  }

  private static boolean isLong(Object value, int length) {
    return value instanceof Binary binary && binary.length() > length;
  }

  /** Parquet's order for the type, with both zeros equal and NaN last. */
  static Comparator<Object> order(PrimitiveType type) {
    return (a, b) ->
        real(type, a) != null
            ? Double.compare(real(type, a) + 0.0, real(type, b) + 0.0)
            : type.comparator().compare(a, b);
  }

  private static Double real(PrimitiveType type, Object value) {
    if (LogicalTypeAnnotation.float16Type().equals(type.getLogicalTypeAnnotation())) {
      return Double.valueOf(type.stringifier().stringify((Binary) value));
    }
    return value instanceof Float || value instanceof Double
        ? (Double) ((Number) value).doubleValue()
        : null;
  }

  private static boolean isBounded(PrimitiveType type, List<Object> values) {
    return type.getPrimitiveTypeName() != PrimitiveType.PrimitiveTypeName.INT96
        && values.stream()
            .map(value -> real(type, value))
            .noneMatch(real -> real != null && real.isNaN());
  }

  private static List<Object> values(List<List<Entry>> rows) {
    return rows.stream().flatMap(List::stream).map(Entry::value).filter(Objects::nonNull).toList();
  }

  private static List<List<Entry>> read(ColumnDescriptor column, PageReadStore pages) {
    List<List<Entry>> rows = new ArrayList<>();
    long count = pages.getPageReader(column).getTotalValueCount();
    ColumnReader reader =
        new ColumnReaderImpl(
            column, pages.getPageReader(column), new PrimitiveConverter() {}, null);
    for (long entry = 0; entry < count; entry++, reader.consume()) {
      if (reader.getCurrentRepetitionLevel() == 0) {
        rows.add(new ArrayList<>());
      }
      boolean isNull = reader.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel();
      rows.get(rows.size() - 1)
          .add(
              new Entry(
                  reader.getCurrentRepetitionLevel(),
                  reader.getCurrentDefinitionLevel(),
                  isNull ? null : value(column, reader)));
    }
    return rows;
  }

  private static Object value(ColumnDescriptor column, ColumnReader reader) {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> reader.getBoolean();
      case INT32 -> reader.getInteger();
      case INT64 -> reader.getLong();
      case FLOAT -> reader.getFloat();
      case DOUBLE -> reader.getDouble();
      default -> Binary.fromConstantByteArray(reader.getBinary().getBytes());
    };
  }
}
