package dev.inlay.table.delta;

import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads single values as the log spells them, in statistics and in partition values. */
final class Scalars {
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
  private static final int MAX_DECIMAL_DIGITS = 38;

  /** From 1900 on, Spark's legacy calendar and the proleptic one agree in every time zone. */
  private static final long FIRST_MODERN_DAY = LocalDate.of(1900, 1, 2).toEpochDay();

  private Scalars() {}

  /** Null for NaN too. */
  static @Nullable Value value(Columns.Leaf leaf, String text) {
    byte[] plain = plain(leaf, text);
    return plain == null ? null : leaf.column().type().order().value(plain);
  }

  /**
   * In Parquet's plain encoding; null if the text is no value of the type, or the type is binary,
   * which writers spell differently. A timestamp without a zone is taken as UTC.
   */
  static byte @Nullable [] plain(Columns.Leaf leaf, String text) {
    SchemaElement element = leaf.element();
    try {
      if (element == null) {
        return null;
      } else if (element.isSetPrecision()) {
        return decimal(element, new BigDecimal(text));
      }
      return switch (leaf.column().type().name()) {
        case "boolean" ->
            text.matches("(?i)true|false")
                ? new byte[] {(byte) (Boolean.parseBoolean(text) ? 1 : 0)}
                : null;
        case "int32" -> int32(Integer.parseInt(text));
        case "int64" -> int64(Long.parseLong(text));
        case "float" -> int32(Float.floatToIntBits(Float.parseFloat(text)));
        case "double" -> int64(Double.doubleToLongBits(Double.parseDouble(text)));
        case "string" -> text.getBytes(StandardCharsets.UTF_8);
        case "date" -> int32(Math.toIntExact(LocalDate.parse(text).toEpochDay()));
        case "timestamp(us)" -> int64(micros(text));
        default -> null;
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  static boolean hasZone(String timestamp) {
    return parse(timestamp).isSupported(ChronoField.OFFSET_SECONDS);
  }

  /** Whether a date or timestamp is so old that Spark's legacy calendar reads it as another. */
  static boolean isAncient(ValueType type, Value value) {
    return type.name().equals("date")
        ? value.number() < FIRST_MODERN_DAY
        : type.name().startsWith("timestamp") && isAncient(value.number());
  }

  static boolean isAncient(long micros) {
    return micros < FIRST_MODERN_DAY * MICROS_PER_DAY;
  }

  private static TemporalAccessor parse(String timestamp) {
    return DateTimeFormatter.ISO_DATE_TIME.parse(timestamp.replace(' ', 'T'));
  }

  private static long micros(String text) {
    TemporalAccessor parsed = parse(text);
    LocalDateTime local = LocalDateTime.from(parsed);
    ZoneOffset zone =
        Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
    return Math.addExact(
        Math.multiplyExact(local.toEpochSecond(zone), MICROS_PER_SECOND),
        local.getLong(ChronoField.MICRO_OF_SECOND));
  }

  /** Rounds, since delta-rs spells a decimal's bounds as doubles. */
  private static byte @Nullable [] decimal(SchemaElement element, BigDecimal number) {
    if (Math.abs((long) number.scale()) > 2 * MAX_DECIMAL_DIGITS) {
      return null;
    }
    BigInteger unscaled = number.setScale(element.getScale(), RoundingMode.HALF_UP).unscaledValue();
    if (element.getType() == Type.INT32) {
      return int32(unscaled.intValueExact());
    } else if (element.getType() == Type.INT64) {
      return int64(unscaled.longValueExact());
    }
    byte[] digits = unscaled.toByteArray();
    byte[] padded = new byte[element.getType_length()];
    if (digits.length > padded.length) {
      return null;
    }
    Arrays.fill(padded, (byte) (digits[0] >> 7));
    System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
    return padded;
  }

  private static byte[] int32(int value) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }

  private static byte[] int64(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }
}
