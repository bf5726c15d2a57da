package dev.inlay.table;

import static dev.inlay.table.FakeParquet.leaf;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  /** Each row gives values in ascending order; DuckDB writes each alone, and all together. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      boolean        | boolean       | false true
      tinyint        | int32         | -128 -1 127
      uinteger       | uint32        | 0 2147483647 2147483648 4294967295
      ubigint        | uint64        | 0 9223372036854775807 9223372036854775808 18446744073709551615
      float          | float         | -3e38 -1e-40 0 1.5
      double         | double        | -1e308 0 5e-324 1e308
      decimal(9,2)   | decimal(9,2)  | -1.01 -1.00 0.01
      decimal(18,0)  | decimal(18,0) | -1 9007199254740992 9007199254740993
      decimal(38,1)  | decimal(38,1) | -99999999999999999999999999.9 -0.1 0 9007199254740992.1 9007199254740992.2
      date           | date          | 0001-01-01 1969-12-31 9999-12-31
      time           | time(us)      | 00:00:00 23:59:59.999999
      timestamp      | timestamp(us) | 0001-01-01 9999-12-31T23:59:59.999998 9999-12-31T23:59:59.999999
      timestamp_ns   | timestamp(ns) | 1960-01-01 2026-01-01T00:00:00.000000001 2026-01-01T00:00:00.000000002
      uuid           | uuid          | 7fffffff-ffff-ffff-ffff-ffffffffffff 80000000-0000-0000-0000-000000000000
      varchar        | string        | Z a é Ａ 😀
      """)
  void boundsOfARealWriterFollowTheTypesOwnOrder(
      String sql, String name, String values, @TempDir Path directory) throws SQLException {
    List<String> literals =
        Stream.of(values.split(" ", -1)).map(value -> "('" + value + "'::" + sql + ")").toList();
    List<Value> alone = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      for (String literal : literals) {
        alone.add(bounds(statement, literal, name, directory).min());
      }
      assertThat(alone).isSorted().doesNotHaveDuplicates();
      assertThat(bounds(statement, String.join(",", literals) + ",(null)", name, directory))
          .isEqualTo(new Bounds.Range(alone.get(0), alone.get(alone.size() - 1)));
    }
  }

  private static Bounds.Range bounds(Statement statement, String rows, String type, Path directory)
      throws SQLException {
    Path file = directory.resolve("values.parquet");
    statement.execute("copy (values " + rows + ") to '" + file + "'");
    ParquetFooter footer = FakeParquet.footerOf(file);
    ParquetSchema.Leaf leaf = footer.schema().leaves().get(0);
    assertThat(leaf.type().name()).isEqualTo(type);
    return (Bounds.Range)
        footer.bounds(new Column(leaf.path(), Column.BY_NAME, leaf.type(), false));
  }

  private static ValueType decimal(Type type, int precision, int scale) {
    return ValueType.of(
        leaf("x", type)
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(precision)
            .setScale(scale));
  }

  private static ValueType converted(Type type, ConvertedType converted) {
    return ValueType.of(leaf("x", type).setConverted_type(converted));
  }

  @Test
  void onlyTypesWhoseValuesCompareShareADomain() {
    assertThat(decimal(Type.INT32, 9, 2).domain())
        .isEqualTo(decimal(Type.BYTE_ARRAY, 18, 2).domain());
    assertThat(
            List.of(
                decimal(Type.INT64, 18, 2),
                decimal(Type.INT64, 18, 3),
                decimal(Type.BYTE_ARRAY, 19, 2),
                converted(Type.INT64, ConvertedType.TIMESTAMP_MILLIS),
                converted(Type.INT64, ConvertedType.TIMESTAMP_MICROS),
                converted(Type.INT64, ConvertedType.UINT_64),
                converted(Type.INT64, ConvertedType.INT_64),
                converted(Type.INT32, ConvertedType.DATE)))
        .extracting(ValueType::domain)
        .doesNotHaveDuplicates();
  }

  @Test
  void typesWithoutAnOrderAreKnownAsSuch() {
    assertThat(
            List.of(
                ValueType.of(leaf("x", Type.INT96)),
                converted(Type.FIXED_LEN_BYTE_ARRAY, ConvertedType.INTERVAL),
                ValueType.of(leaf("x", Type.BYTE_ARRAY).setLogicalType(new LogicalType()))))
        .extracting(ValueType::order)
        .containsOnly(KeyOrder.NONE);
  }
}
