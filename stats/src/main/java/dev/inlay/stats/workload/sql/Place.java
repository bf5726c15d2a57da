package dev.inlay.stats.workload.sql;

import dev.inlay.stats.workload.Interval;
import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a literal falls among a column's values. It may fall between two of them, as 2.5 does among
 * integers, or beyond all.
 *
 * @param atLeast the least value that is not below it; null if there is none
 * @param above the least value that is above it; null if there is none
 */
record Place(@Nullable Value atLeast, @Nullable Value above) {
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);
  private static final BigInteger UNSIGNED_OFFSET = BigInteger.ONE.shiftLeft(63);

  /**
   * One place, or several where engines read the literal differently.
   *
   * @param byDay whether a timestamp column is cast to a date first
   */
  static List<Place> of(Object literal, Column column, boolean byDay) {
    ValueType type = column.type();
    KeyOrder order = type.order();
    String name = type.name();
    if (literal instanceof Literals.Stored stored) {
      return of(stored.as(name), column, byDay);
    } else if (order.isFloating()) {
      // Spark widens a float column to double; Trino and DuckDB narrow the literal.
      double value = Literals.floating(literal);
      Place wide = floating(value);
      return order == KeyOrder.DOUBLE ? List.of(wide) : List.of(wide, floating((float) value));
    } else if (order == KeyOrder.BYTES) {
      return List.of(exactly(Value.of(bytes(literal, name)), order));
    } else if (name.equals("date") || byDay) {
      BigDecimal days =
          seconds(Literals.moment(literal)).divide(SECONDS_A_DAY, 20, RoundingMode.FLOOR);
      BigDecimal perDay = byDay ? SECONDS_A_DAY.movePointRight(digits(name)) : BigDecimal.ONE;
      Place exact = whole(days, perDay, order);
      // A string may be cast to the date, which drops its time.
      return literal instanceof String
          ? List.of(exact, whole(days.setScale(0, RoundingMode.FLOOR), perDay, order))
          : List.of(exact);
    } else if (name.startsWith("timestamp")) {
      return scaled(seconds(Literals.moment(literal)), digits(name), order);
    } else if (name.startsWith("time")) {
      return scaled(
          BigDecimal.valueOf(LocalTime.parse(literal.toString()).toNanoOfDay(), 9),
          digits(name),
          order);
    } else if (name.equals("boolean")) {
      return List.of(exactly(Value.of(Literals.bool(literal) ? 1 : 0), order));
    }
    int scale =
        name.startsWith("decimal")
            ? Integer.parseInt(name.substring(name.indexOf(',') + 1, name.length() - 1))
            : 0;
    return scaled(Literals.decimal(literal), scale, order);
  }

  private static byte[] bytes(Object literal, String type) {
    Object value =
        type.equals("uuid") && literal instanceof String
            ? Literals.cast(literal, type, List.of())
            : literal;
    if (value instanceof byte[] bytes) {
      return bytes;
    } else if (value instanceof String text) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    throw new NotUnderstood("it compares text with another type, so the engine casts the column");
  }

  private static Place floating(double value) {
    if (Double.isNaN(value)) {
      throw new NotUnderstood("engines disagree on comparisons with NaN; write isnan(x)");
    }
    return exactly(
        Value.of(KeyOrder.DOUBLE.number(Double.doubleToLongBits(value))), KeyOrder.DOUBLE);
  }

  private static Place exactly(Value value, KeyOrder order) {
    return new Place(value, Interval.next(value, order));
  }

  private static BigDecimal seconds(LocalDateTime moment) {
    Instant instant = moment.toInstant(ZoneOffset.UTC);
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9));
  }

  private static int digits(String type) {
    return type.endsWith("(ms)") ? 3 : type.endsWith("(us)") ? 6 : 9;
  }

  private static List<Place> scaled(BigDecimal value, int scale, KeyOrder order) {
    return List.of(whole(value.movePointRight(scale), BigDecimal.ONE, order));
  }

  /** Among whole numbers, each of which stands for {@code width} stored values. */
  private static Place whole(BigDecimal value, BigDecimal width, KeyOrder order) {
    BigDecimal ceiling = value.setScale(0, RoundingMode.CEILING);
    BigDecimal floor = value.setScale(0, RoundingMode.FLOOR);
    Value atLeast = stored(ceiling.multiply(width).toBigInteger(), order);
    if (order == KeyOrder.LONG_DECIMAL && atLeast != null && ceiling.compareTo(floor) == 0) {
      return exactly(atLeast, order);
    }
    return new Place(
        atLeast, stored(floor.add(BigDecimal.ONE).multiply(width).toBigInteger(), order));
  }

  private static @Nullable Value stored(BigInteger number, KeyOrder order) {
    if (order == KeyOrder.LONG_DECIMAL) {
      return order.value(number.toByteArray());
    }
    BigInteger signed = order == KeyOrder.UNSIGNED_64 ? number.subtract(UNSIGNED_OFFSET) : number;
    if (signed.bitLength() < Long.SIZE) {
      return Value.of(signed.longValue());
    }
    return signed.signum() > 0 ? null : Value.of(Long.MIN_VALUE);
  }
}
