package dev.inlay.stats.workload.sql;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Constant values and the casts between them. A value is a BigDecimal, Double, String, Boolean,
 * byte array, LocalDate, LocalTime, LocalDateTime, {@link Times.Span} or {@link Special}. A cast
 * that fails throws an IllegalArgumentException, DateTimeException or ArithmeticException.
 */
final class Literals {
  private static final Pattern MASK =
      Pattern.compile("\\?|\\*{3,}|<?redacted>?|.*(\\$\\{|\\{\\{).*", Pattern.CASE_INSENSITIVE);
  private static final int MAX_DIGITS = 400;

  private Literals() {}

  enum Special {
    NULL,
    /** A parameter, a masked literal, or text that engines read differently. */
    UNKNOWN,
    MALFORMED
  }

  /** Such as {@code DATE '2024-01-01'}; it is cast only if a filter needs it. */
  record Typed(String type, String text) {}

  /** A number that counts days or microseconds if its column holds dates or times. */
  record Stored(BigDecimal number) {
    Object as(String type) {
      if (type.equals("date")) {
        return LocalDate.ofEpochDay(number.longValueExact());
      }
      return type.startsWith("timestamp")
          ? LocalDate.EPOCH.atStartOfDay().plus(number.longValueExact(), ChronoUnit.MICROS)
          : number;
    }
  }

  /** Reads Spark's suffixes too, as in {@code 10L} and {@code 1.5BD}. */
  static Object number(String text) {
    int end = text.length();
    while (Character.isLetter(text.charAt(end - 1))) {
      end--;
    }
    try {
      BigDecimal number = decimal(text.substring(0, end));
      return switch (text.substring(end)) {
        case "", "l", "s", "y", "bd" -> number;
        case "d" -> (Object) number.doubleValue();
        case "f" -> (Object) (double) number.floatValue();
        default -> Special.MALFORMED;
      };
    } catch (IllegalArgumentException e) {
      return Special.MALFORMED;
    }
  }

  /** A backslash is an escape in Spark and itself in Trino. */
  static Object string(String text) {
    boolean plain =
        text.isEmpty()
            || (Character.isLetterOrDigit(text.charAt(0))
                && text.indexOf('{') < 0
                && text.length() != "redacted".length());
    return text.indexOf('\\') >= 0 || (!plain && MASK.matcher(text).matches())
        ? Special.UNKNOWN
        : text;
  }

  /** The type is in lower case, with any precision and scale. */
  static Object cast(Object value, String type, List<Integer> arguments) {
    if (value instanceof Special) {
      return value;
    }
    return switch (type) {
      case "date" -> moment(value).toLocalDate();
      case "timestamp", "timestamp_ntz", "timestamp_ltz", "timestamptz", "datetime" ->
          moment(value);
      case "time" -> LocalTime.parse(value.toString());
      case "interval" -> Times.span(value.toString());
      case "tinyint", "smallint", "int", "integer", "bigint", "long" ->
          decimal(value).setScale(0, RoundingMode.UNNECESSARY);
      case "decimal", "numeric" ->
          decimal(value)
              .setScale(arguments.size() > 1 ? arguments.get(1) : 0, RoundingMode.HALF_UP);
      case "double" -> (Object) floating(value);
      case "real", "float" -> (Object) (double) (float) floating(value);
      case "boolean" -> (Object) bool(value);
      case "varchar", "string", "text" -> text(value, arguments);
      case "uuid" -> HexFormat.of().parseHex(value.toString().replace("-", ""));
      case "x" -> HexFormat.of().parseHex(value.toString().replace(" ", ""));
      default -> throw new IllegalArgumentException(type);
    };
  }

  static Object resolve(Typed typed) {
    if (string(typed.text.strip()) instanceof Special || typed.text.indexOf('?') >= 0) {
      return Special.UNKNOWN;
    }
    return typed.type.equals("decimal")
        ? decimal(typed.text)
        : cast(typed.text, typed.type, List.of());
  }

  private static String text(Object value, List<Integer> length) {
    String text = value.toString();
    boolean spelledAlike =
        value instanceof String
            || value instanceof LocalDate
            || (value instanceof BigDecimal number && number.scale() == 0);
    if (!spelledAlike || (!length.isEmpty() && length.get(0) < text.length())) {
      throw new IllegalArgumentException("engines spell it differently");
    }
    return text;
  }

  static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    }
    String text = value.toString().strip();
    BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
    if (number == null || Math.abs((long) number.scale()) > MAX_DIGITS) {
      throw new IllegalArgumentException("too many digits");
    }
    return number;
  }

  static double floating(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> decimal(value).doubleValue();
    };
  }

  static boolean bool(Object value) {
    return switch (value.toString().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new IllegalArgumentException("not a boolean");
    };
  }

  static LocalDateTime moment(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    Object moment = value instanceof String text ? Times.moment(text) : value;
    if (moment instanceof LocalDateTime known) {
      return known;
    }
    throw new DateTimeException("not a date");
  }
}
