package dev.inlay.stats.workload.sql;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.Select;

/** Computes expressions that name no column. */
final class Constants {
  private static final Map<String, String> DATE_FORMATS =
      Map.of(
          "yyyy-MM-dd",
          "uuuu-MM-dd",
          "%Y-%m-%d",
          "uuuu-MM-dd",
          "yyyyMMdd",
          "uuuuMMdd",
          "%Y%m%d",
          "uuuuMMdd");

  private static final Pattern ISO_FORMAT =
      Pattern.compile("yyyy-MM-dd( HH:mm(:ss(\\.S+)?)?)?|%Y-%m-%d( %H:%i(:%[sS](\\.%f)?)?| %T)?");

  private final Shape shape;
  private final Instant now;
  private final boolean quotesAreStrings;
  private boolean usedNow;

  /**
   * A value as {@link Literals} describes them.
   *
   * @param relative whether it was computed from the current date or time
   */
  record Constant(Object value, boolean relative) {}

  /** Spark reads {@code "a"} as a string; that is safe to assume where no column can be meant. */
  Constants(Shape shape, Instant now, boolean quotesAreStrings) {
    this.shape = shape;
    this.now = now;
    this.quotesAreStrings = quotesAreStrings;
  }

  /** One constant, or all those of a lifted IN list. */
  List<Constant> of(Expression expression) {
    usedNow = false;
    Object value = compute(expression);
    List<Constant> constants = new ArrayList<>();
    for (Object each : value instanceof Shape.Several several ? several.values() : List.of(value)) {
      constants.add(
          new Constant(
              shape.isIcebergPlan() && each instanceof BigDecimal number
                  ? new Literals.Stored(number)
                  : resolve(each),
              usedNow));
    }
    return constants;
  }

  static Expression unwrap(Expression expression) {
    return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
        ? unwrap(list.get(0))
        : expression;
  }

  /** The first word of a cast's type. */
  static String typeOf(CastExpression cast) {
    return cast.getColDataType().toString().toLowerCase(Locale.ROOT).split("[ (]", -1)[0];
  }

  /** Whether a call's first argument is a bare unit of time. */
  static boolean startsWithUnit(Function call) {
    return call.getParameters() != null
        && call.getParameters().size() == 3
        && call.getName().matches("date_?add|timestampadd")
        && Times.unit(unit(call.getParameters().get(0))) != null;
  }

  private static Object resolve(Object value) {
    if (value == Literals.Special.MALFORMED) {
      throw new IllegalArgumentException("not a number");
    }
    return value instanceof Literals.Typed typed ? Literals.resolve(typed) : value;
  }

  private Object compute(Expression wrapped) {
    Expression expression = unwrap(wrapped);
    if (expression instanceof LongValue mark) {
      return resolve(shape.valueOf(mark.getStringValue()));
    } else if (expression instanceof StringValue mark) {
      return shape.valueOf(mark.getValue());
    } else if (expression instanceof NullValue) {
      return Literals.Special.NULL;
    } else if (expression instanceof BooleanValue bool) {
      return bool.getValue();
    } else if (expression instanceof SignedExpression signed && signed.getSign() != '~') {
      Object value = compute(signed.getExpression());
      return signed.getSign() == '+' || value instanceof Literals.Special ? value : negate(value);
    } else if (expression instanceof CastExpression cast) {
      List<Integer> arguments = new ArrayList<>();
      for (Token token : Lexer.tokens(shape.restore(cast.getColDataType()))) {
        if (token.kind() == Token.Kind.NUMBER) {
          arguments.add(Integer.parseInt(token.text()));
        }
      }
      return Literals.cast(compute(cast.getLeftExpression()), typeOf(cast), arguments);
    } else if (expression instanceof Addition
        || expression instanceof Subtraction
        || expression instanceof Multiplication) {
      return arithmetic((BinaryExpression) expression);
    } else if (expression instanceof Concat both) {
      Object left = compute(both.getLeftExpression());
      return concat(List.of(left, compute(both.getRightExpression())));
    } else if (expression instanceof Function function) {
      return call(function);
    } else if (expression instanceof TimeKeyExpression key) {
      return call(key.getStringValue().replaceAll("[ ()]", "").toLowerCase(Locale.ROOT), List.of());
    } else if (expression instanceof net.sf.jsqlparser.schema.Column name) {
      String raw = name.getFullyQualifiedName();
      if (quotesAreStrings
          && raw.matches("\"\\d+\"")
          && shape.valueOf(raw.replace("\"", "")) instanceof Shape.Quoted quoted) {
        return Literals.string(quoted.name());
      } else if (raw.equals("localtimestamp")) {
        return call(raw, List.of());
      }
      throw new NotUnderstood("it compares with another column, as a join does");
    }
    throw new NotUnderstood(
        expression instanceof Select || expression instanceof AnyComparisonExpression
            ? "it compares with a subquery, whose result is known only at run time"
            : "it compares with an expression that Inlay does not compute");
  }

  private static Object negate(Object value) {
    return value instanceof Double number ? (Object) (-number) : Literals.decimal(value).negate();
  }

  private Object arithmetic(BinaryExpression operation) {
    Object left = compute(operation.getLeftExpression());
    Object right = compute(operation.getRightExpression());
    int sign = operation instanceof Subtraction ? -1 : 1;
    if (left instanceof Literals.Special || right instanceof Literals.Special) {
      return left instanceof Literals.Special ? left : right;
    } else if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return operation instanceof Multiplication
          ? Literals.decimal(a.multiply(b).toString())
          : a.add(sign < 0 ? b.negate() : b);
    } else if (operation instanceof Multiplication
        && (left instanceof Times.Span) != (right instanceof Times.Span)) {
      Times.Span span = (Times.Span) (left instanceof Times.Span ? left : right);
      return span.times(
          Literals.decimal(left instanceof Times.Span ? right : left).longValueExact());
    } else if (!(operation instanceof Multiplication) && right instanceof Times.Span span) {
      return Times.plus(left, span, sign);
    } else if (!(operation instanceof Multiplication) && left instanceof LocalDate) {
      return Times.plus(left, span(right, "day"), sign);
    }
    throw new NotUnderstood("it compares with an expression that Inlay does not compute");
  }

  private Object call(Function function) {
    List<Object> arguments = new ArrayList<>();
    if (function.getParameters() != null) {
      for (Expression argument : function.getParameters()) {
        Object value =
            arguments.isEmpty() && startsWithUnit(function)
                ? argument.toString()
                : compute(argument);
        if (value instanceof Literals.Special) {
          return value;
        }
        arguments.add(value);
      }
    }
    return call(function.getName().toLowerCase(Locale.ROOT), arguments);
  }

  private Object call(String name, List<Object> arguments) {
    Object first = arguments.isEmpty() ? "" : arguments.get(0);
    Object last = arguments.isEmpty() ? "" : arguments.get(arguments.size() - 1);
    return switch (name + "/" + arguments.size()) {
      case "current_date/0", "curdate/0" -> now().toLocalDate();
      case "current_timestamp/0", "current_timestamp/1", "now/0", "getdate/0", "localtimestamp/0" ->
          now();
      case "from_unixtime/1", "timestamp_seconds/1" -> sinceEpoch(first, "second");
      case "timestamp_millis/1" -> sinceEpoch(first, "millisecond");
      case "to_timestamp/2", "date_parse/2", "parse_datetime/2" -> parse(first, last.toString());
      case "to_date/2" -> parse(first, last.toString()).toLocalDate();
      case "make_date/3" -> LocalDate.of(whole(first), whole(arguments.get(1)), whole(last));
      case "trunc/2" -> Times.truncate(Literals.moment(first), unit(last)).toLocalDate();
      case "last_day/1", "last_day_of_month/1" ->
          date(first).with(TemporalAdjusters.lastDayOfMonth());
      case "concat/2", "concat/3" -> concat(arguments);
      case "nan/0" -> (Object) Double.NaN;
      case "infinity/0" -> (Object) Double.POSITIVE_INFINITY;
      case "date/1", "to_date/1", "from_iso8601_date/1" -> date(first);
      case "timestamp/1", "to_timestamp/1", "from_iso8601_timestamp/1" -> Literals.moment(first);
      case "date_add/2", "dateadd/2" -> Times.plus(date(first), span(last, "day"), 1);
      case "date_sub/2" -> Times.plus(date(first), span(last, "day"), -1);
      case "add_months/2" -> Times.plus(date(first), span(last, "month"), 1);
      case "date_add/3", "dateadd/3", "timestampadd/3" ->
          Times.plus(last, span(arguments.get(1), unit(first)), 1);
      case "date_trunc/2" -> Times.truncate(Literals.moment(last), unit(first));
      case "year/1" -> BigDecimal.valueOf(date(first).getYear());
      case "month/1" -> BigDecimal.valueOf(date(first).getMonthValue());
      case "day/1" -> BigDecimal.valueOf(date(first).getDayOfMonth());
      case "date_format/2", "format_datetime/2" ->
          DATE_FORMATS.containsKey(last.toString())
              ? date(first)
                  .format(
                      DateTimeFormatter.ofPattern(DATE_FORMATS.get(last.toString()), Locale.ROOT))
              : Literals.Special.UNKNOWN;
      default ->
          throw new NotUnderstood("it compares with " + name + "(), which Inlay does not compute");
    };
  }

  private static Object concat(List<Object> parts) {
    StringBuilder text = new StringBuilder();
    for (Object part : parts) {
      if (part instanceof Literals.Special) {
        return part;
      }
      text.append(Literals.cast(part, "string", List.of()));
    }
    return text.toString();
  }

  private static Object sinceEpoch(Object amount, String unit) {
    return Times.plus(LocalDate.EPOCH.atStartOfDay(), span(amount, unit), 1);
  }

  /** Knows the formats that run from the year down. */
  private static LocalDateTime parse(Object text, String format) {
    if (ISO_FORMAT.matcher(format).matches()) {
      return Literals.moment(text);
    } else if (DATE_FORMATS.containsKey(format)) {
      return LocalDate.parse(text.toString(), DateTimeFormatter.BASIC_ISO_DATE).atStartOfDay();
    }
    throw new NotUnderstood("it reads a time in a format that Inlay does not know");
  }

  private static int whole(Object value) {
    return Literals.decimal(value).intValueExact();
  }

  private LocalDateTime now() {
    usedNow = true;
    return LocalDateTime.ofInstant(now, ZoneOffset.UTC);
  }

  private static LocalDate date(Object value) {
    return Literals.moment(value).toLocalDate();
  }

  private static String unit(Object value) {
    return value.toString().toLowerCase(Locale.ROOT);
  }

  private static Times.Span span(Object amount, String unit) {
    return Times.Span.of(Literals.decimal(amount).longValueExact(), unit);
  }
}
