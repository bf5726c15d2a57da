package dev.inlay.stats.workload.sql;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times and intervals as SQL writes them. A time without a zone is in UTC. */
public final class Times {
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9})0*)?)?)? ?(\\S*)");
  private static final int MONTHS_A_QUARTER = 3;

  private Times() {}

  /** An interval: its parts are added in turn. */
  record Span(List<Step> steps) {
    static Span of(long amount, String unit) {
      ChronoUnit known = unit(unit);
      if (known == null) {
        throw new DateTimeException("no such unit");
      }
      return new Span(
          List.of(
              new Step(unit.startsWith("quarter") ? amount * MONTHS_A_QUARTER : amount, known)));
    }

    Span times(long factor) {
      return new Span(
          steps.stream()
              .map(step -> new Step(Math.multiplyExact(step.amount, factor), step.unit))
              .toList());
    }
  }

  record Step(long amount, ChronoUnit unit) {}

  /** A date, or a date and time with or without a zone. Null for any other text. */
  public static @Nullable LocalDateTime moment(String text) {
    Matcher parts = MOMENT.matcher(text.strip());
    if (!parts.matches()) {
      return null;
    }
    int[] fields = new int[7];
    for (int i = 0; i < fields.length; i++) {
      String digits = Objects.requireNonNullElse(parts.group(i + 1), "0");
      fields[i] = Integer.parseInt(i < 6 ? digits : (digits + "00000000").substring(0, 9));
    }
    try {
      LocalDateTime local =
          LocalDateTime.of(
              fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]);
      return parts.group(8).isEmpty()
          ? local
          : LocalDateTime.ofInstant(
              local.atZone(ZoneId.of(parts.group(8))).toInstant(), ZoneOffset.UTC);
    } catch (DateTimeException e) {
      return null;
    }
  }

  static @Nullable ChronoUnit unit(String word) {
    return switch (word.endsWith("s") ? word.substring(0, word.length() - 1) : word) {
      case "year" -> ChronoUnit.YEARS;
      case "month", "quarter" -> ChronoUnit.MONTHS;
      case "week" -> ChronoUnit.WEEKS;
      case "day" -> ChronoUnit.DAYS;
      case "hour" -> ChronoUnit.HOURS;
      case "minute" -> ChronoUnit.MINUTES;
      case "second" -> ChronoUnit.SECONDS;
      case "millisecond" -> ChronoUnit.MILLIS;
      case "microsecond" -> ChronoUnit.MICROS;
      default -> null;
    };
  }

  /** Reads pairs of an amount and a unit. */
  static Span span(String text) {
    String[] words = text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1);
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < words.length; at += 2) {
      steps.addAll(
          Span.of(Long.parseLong(words[at]), at + 1 < words.length ? words[at + 1] : "").steps);
    }
    return new Span(steps);
  }

  /** A date stays one if only days, months and years are added. */
  static Object plus(Object start, Span span, int sign) {
    LocalDateTime moment = Literals.moment(start);
    boolean date = start instanceof LocalDate;
    for (Step step : span.steps) {
      moment = moment.plus(sign * step.amount, step.unit);
      date &= step.unit.isDateBased();
    }
    return date ? moment.toLocalDate() : moment;
  }

  static LocalDateTime truncate(LocalDateTime moment, String unit) {
    LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
    return switch (unit) {
      case "year", "yyyy", "yy" -> day.withDayOfYear(1);
      case "quarter" -> day.withDayOfMonth(1).with(day.getMonth().firstMonthOfQuarter());
      case "month", "mon", "mm" -> day.withDayOfMonth(1);
      case "week" -> day.minusDays(day.getDayOfWeek().getValue() - 1);
      default -> moment.truncatedTo(Span.of(1, unit).steps.get(0).unit);
    };
  }
}
