package dev.inlay.cli.options;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes and lengths of time. {@code bin/optimize} reads --memory by the same rules. */
final class Quantities {
  private static final String NUMBER = "([0-9]{1,15}(?:\\.[0-9]{1,9})?) ?";
  private static final String PREFIXES = "kmgt";

  private Quantities() {}

  /** MB is a million bytes. MiB is 2^20, and so is a lone M, as in Spark and the JVM. */
  static long bytes(Option option, String text) {
    Matcher matcher =
        Pattern.compile(NUMBER + "(?:([kmgt])(b|ib?)?|b)?")
            .matcher(text.strip().toLowerCase(Locale.ROOT));
    if (matcher.matches()) {
      int power = matcher.group(2) == null ? 0 : 1 + PREFIXES.indexOf(matcher.group(2));
      BigDecimal unit = BigDecimal.valueOf("b".equals(matcher.group(3)) ? 1000 : 1024).pow(power);
      BigInteger bytes = new BigDecimal(matcher.group(1)).multiply(unit).toBigInteger();
      if (bytes.signum() > 0 && bytes.bitLength() <= 50) {
        return bytes.longValue();
      }
    }
    throw option.refuse(
        text, "Give a size such as 512MB, 2GiB or 1.5g, above zero and below 1000TB.");
  }

  static Duration duration(Option option, String text) {
    String typed = text.strip().toLowerCase(Locale.ROOT);
    Matcher matcher = Pattern.compile("\\G" + NUMBER + "([a-z]+) ?").matcher(typed);
    double seconds = 0;
    int end = typed.equals("0") ? 1 : 0;
    while (matcher.find()) {
      seconds += Double.parseDouble(matcher.group(1)) * seconds(matcher.group(2));
      end = matcher.end();
    }
    if (end < typed.length()
        || Double.isNaN(seconds)
        || seconds > Duration.ofDays(36_525).toSeconds()) {
      throw option.refuse(text, "Give a time such as 30m, 2h or 3d, up to 100 years.");
    }
    return Duration.ofSeconds(Math.round(seconds));
  }

  private static double seconds(String unit) {
    return switch (unit) {
      case "s", "sec", "second", "seconds" -> 1;
      case "m", "min", "minute", "minutes" -> 60;
      case "h", "hour", "hours" -> 3600;
      case "d", "day", "days" -> 86_400;
      case "w", "week", "weeks" -> 7 * 86_400;
      default -> Double.NaN;
    };
  }
}
