package dev.inlay.stats.explain;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Random rows and filters over an integer, a double, a string, a timestamp and a decimal. */
final class RandomFilters {
  static final List<String> COLUMNS = List.of("i", "x", "s", "ts", "m");
  static final String TABLE =
      "create table t (f int, i bigint, x double, s varchar, ts timestamp, m decimal(30,2))";
  static final int VALUES = 40;

  private final Random random;
  private final boolean forIceberg;

  /** One filter in both notations. */
  record Both(String sql, Expression iceberg) {}

  /** With {@code forIceberg}, only what Iceberg's expressions mean as SQL does. */
  RandomFilters(long seed, boolean forIceberg) {
    this.random = new Random(seed);
    this.forIceberg = forIceberg;
  }

  static Object value(String column, int rank) {
    return switch (column) {
      case "i" -> (Object) (rank - 10L);
      case "x" -> (Object) ((rank - 10) / 2.0);
      case "s" -> (char) ('a' + rank / 4) + "é" + rank % 4;
      case "ts" -> LocalDateTime.of(2024, 2, 25, 0, 0, 1).plusHours(9L * rank);
      default -> BigDecimal.valueOf((rank - 10) * 125L, 2);
    };
  }

  static String literal(Object value) {
    if (value instanceof Double number && number.isNaN()) {
      return "'nan'::double";
    }
    return value instanceof String
        ? "'" + value + "'"
        : value instanceof LocalDateTime
            ? "timestamp '" + value.toString().replace('T', ' ') + "'"
            : String.valueOf(value);
  }

  /** Each column is narrow or wide, and has no, some or only nulls and NaN. */
  List<List<Object>> rows(int count) {
    List<List<Object>> rows = Stream.<List<Object>>generate(ArrayList::new).limit(count).toList();
    for (String column : COLUMNS) {
      int low = random.nextInt(VALUES);
      int width = List.of(1, 3, 12).get(random.nextInt(3));
      double nulls = List.of(0.0, 0.0, 0.0, 0.2, 1.0).get(random.nextInt(5));
      double nans =
          column.equals("x") && !forIceberg
              ? List.of(0.0, 0.0, 0.2, 1.0).get(random.nextInt(4))
              : 0;
      for (int row = 0; row < count; row++) {
        Object value =
            random.nextDouble() < nans
                ? (Object) Double.NaN
                : value(column, low + row * width / count / 2 * 2);
        rows.get(row).add(random.nextDouble() < nulls ? null : value);
      }
    }
    return rows;
  }

  static String insert(int file, List<List<Object>> rows) {
    return "insert into t values "
        + rows.stream()
            .map(
                row ->
                    row.stream()
                        .map(RandomFilters::literal)
                        .collect(Collectors.joining(",", "(" + file + ",", ")")))
            .collect(Collectors.joining(","));
  }

  Both next(int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return leaf();
    }
    Both left = next(depth - 1);
    Both right = next(depth - 1);
    return switch (random.nextInt(forIceberg ? 2 : 3)) {
      case 0 ->
          new Both(
              "(" + left.sql + " and " + right.sql + ")",
              Expressions.and(left.iceberg, right.iceberg));
      case 1 ->
          new Both(
              "(" + left.sql + " or " + right.sql + ")",
              Expressions.or(left.iceberg, right.iceberg));
      default -> new Both("not (" + left.sql + ")", Expressions.not(left.iceberg));
    };
  }

  private Both leaf() {
    String column = COLUMNS.get(random.nextInt(COLUMNS.size()));
    Object a = value(column, random.nextInt(VALUES));
    Object b = value(column, random.nextInt(VALUES));
    Object first = a instanceof LocalDateTime ? a.toString() : a;
    Object second = b instanceof LocalDateTime ? b.toString() : b;
    String prefix =
        value("s", random.nextInt(VALUES)).toString().substring(0, 1 + random.nextInt(3));
    return switch (random.nextInt(forIceberg ? 10 : 16)) {
      case 0 -> new Both(column + " = " + literal(a), Expressions.equal(column, first));
      case 1 -> new Both(column + " < " + literal(a), Expressions.lessThan(column, first));
      case 2 -> new Both(column + " <= " + literal(a), Expressions.lessThanOrEqual(column, first));
      case 3 -> new Both(column + " > " + literal(a), Expressions.greaterThan(column, first));
      case 4 ->
          new Both(
              "not (" + column + " < " + literal(a) + ")",
              Expressions.not(Expressions.lessThan(column, first)));
      case 5 ->
          new Both(
              column + " in (" + literal(a) + ", " + literal(b) + ")",
              Expressions.in(column, first, second));
      case 6 -> new Both(column + " is null", Expressions.isNull(column));
      case 7 -> new Both(column + " is not null", Expressions.notNull(column));
      case 8 -> new Both("s like '" + prefix + "%'", Expressions.startsWith("s", prefix));
      case 9 ->
          new Both(
              column + " between " + literal(a) + " and " + literal(b),
              Expressions.and(
                  Expressions.greaterThanOrEqual(column, first),
                  Expressions.lessThanOrEqual(column, second)));
      case 10 -> sqlOnly(column + " <> " + literal(a));
      case 11 ->
          sqlOnly(
              column
                  + " not in ("
                  + literal(a)
                  + ", "
                  + literal(random.nextBoolean() ? b : null)
                  + ")");
      case 12 -> sqlOnly("(" + column + " is distinct from " + literal(a) + ")");
      case 13 -> sqlOnly("isnan(x)");
      case 14 -> sqlOnly("i >= " + value("x", random.nextInt(VALUES)));
      default ->
          sqlOnly(
              "cast(ts as date) = date '"
                  + value("ts", random.nextInt(VALUES)).toString().substring(0, 10)
                  + "'");
    };
  }

  private static Both sqlOnly(String sql) {
    return new Both(sql, Expressions.alwaysTrue());
  }
}
