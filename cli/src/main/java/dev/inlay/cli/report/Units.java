package dev.inlay.cli.report;

import java.time.Duration;
import java.util.List;

/**
 * Figures as people read them, the same in every locale. It avoids {@link String#format}, which is
 * slow to load.
 */
public final class Units {
  private static final List<String> BYTES = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
  private static final List<String> MULTIPLES = List.of("", "k", "M", "G", "T", "P", "E");
  private static final long MEBIBYTE = 1 << 20;

  private Units() {}

  /** Such as "1 file" or "1,200 files". */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String number(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Whole mebibytes were set as such, and would not be recognized as "537 MB". */
  public static String bytes(long bytes) {
    return bytes > 0 && bytes % MEBIBYTE == 0 && bytes / MEBIBYTE <= 1024
        ? bytes / MEBIBYTE + " MiB"
        : scaled(bytes, " ", BYTES);
  }

  /** Such as "2.5M". */
  public static String brief(long number) {
    return scaled(number, "", MULTIPLES);
  }

  public static String percent(double share) {
    return decimal(100 * share) + "%";
  }

  public static String decimal(double value) {
    long tenths = Math.round(value * 10);
    return number(tenths / 10) + "." + tenths % 10;
  }

  /** At most two units, such as "3 days" or "2 min 5 s". */
  public static String time(Duration time) {
    if (time.toDays() > 0) {
      return count(time.toDays(), "day") + rest(time.toHoursPart(), "h");
    } else if (time.toHours() > 0) {
      return time.toHours() + " h" + rest(time.toMinutesPart(), "min");
    } else if (time.toMinutes() > 0) {
      return time.toMinutes() + " min" + rest(time.toSecondsPart(), "s");
    }
    return (time.toSeconds() >= 10 || time.toNanosPart() == 0
            ? Long.toString(time.toSeconds())
            : decimal(time.toMillis() / 1000.0))
        + " s";
  }

  private static String rest(int number, String unit) {
    return number == 0 ? "" : " " + number + " " + unit;
  }

  private static String scaled(long number, String space, List<String> units) {
    double value = (double) number;
    int unit = 0;
    while (value >= 999.5) {
      value /= 1000;
      unit++;
    }
    return (unit == 0 || value >= 99.95 ? Long.toString(Math.round(value)) : decimal(value))
        + space
        + units.get(unit);
  }
}
