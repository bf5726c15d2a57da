package dev.inlay.cli.html;

import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;

/** Writes a column's values as an axis shows them: short, and in their own type. */
final class Labels {
  private static final int LONGEST = 40;
  private static final MathContext FLOAT_DIGITS = new MathContext(6);

  private Labels() {}

  static String of(Value value, ValueType type) {
    String text = whole(value, type);
    return text.codePointCount(0, text.length()) <= LONGEST
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST)) + "…";
  }

  private static String whole(Value value, ValueType type) {
    long number = value.number();
    byte[] bytes = value.bytes();
    String name = type.name();
    if (type.order().isFloating()) {
      double real = Double.longBitsToDouble(number ^ (number >> 63 >>> 1));
      return Double.isFinite(real)
          ? Double.toString(BigDecimal.valueOf(real).round(FLOAT_DIGITS).doubleValue())
          : Double.toString(real);
    } else if (name.startsWith("decimal")) {
      int scale = Integer.parseInt(name.substring(name.indexOf(',') + 1, name.length() - 1));
      BigInteger digits =
          bytes.length > Integer.BYTES
              ? new BigInteger(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length))
              : BigInteger.valueOf(number);
      return new BigDecimal(digits, scale).toString();
    } else if (name.startsWith("time")) {
      long perSecond =
          name.endsWith("(ms)") ? 1000 : name.endsWith("(us)") ? 1_000_000 : 1_000_000_000;
      long seconds = Math.floorDiv(number, perSecond);
      return name.startsWith("timestamp")
          ? Instant.ofEpochSecond(seconds)
              .truncatedTo(ChronoUnit.MINUTES)
              .toString()
              .replace('T', ' ')
              .replace(":00Z", "")
          : LocalTime.MIDNIGHT.plusSeconds(seconds).toString();
    }
    return switch (name) {
      case "date" -> LocalDate.ofEpochDay(number).toString();
      case "boolean" -> Boolean.toString(number != 0);
      case "uint64" -> Long.toUnsignedString(number ^ Long.MIN_VALUE);
      case "string" -> new String(bytes, StandardCharsets.UTF_8);
      default -> type.order().isNumeric() ? Long.toString(number) : HexFormat.of().formatHex(bytes);
    };
  }
}
