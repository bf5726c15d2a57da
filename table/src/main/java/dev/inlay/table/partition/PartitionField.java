package dev.inlay.table.partition;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Value;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One level of a partitioning: a column, and one of Iceberg's transforms, which every format uses
 * here.
 *
 * @param width the count of buckets or the width of a truncation; else 0
 */
public record PartitionField(Column column, Kind kind, int width) {
  /** The transforms. */
  public enum Kind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public boolean isTime() {
      return this == YEAR || this == MONTH || this == DAY || this == HOUR;
    }
  }

  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");

  /** Why the column's type has no such transform, or null if it has. */
  @Nullable String objection() {
    Type type = sourceType();
    return type != null && transform().canTransform(type)
        ? null
        : this
            + " is not defined for the type "
            + column.type().name()
            + (column.repeated() ? " inside a list or a map" : "");
  }

  /** The name of its folders. */
  public String name() {
    return column.name()
        + switch (kind) {
          case IDENTITY -> "";
          case BUCKET -> "_bucket_" + width;
          case TRUNCATE -> "_trunc_" + width;
          default -> "_" + kind.word();
        };
  }

  @SuppressWarnings("unchecked") // It is given values of its source's type only.
  public Transform<Object, Object> transform() {
    return (Transform<Object, Object>)
        Transforms.fromString(kind.word() + (width > 0 ? "[" + width + "]" : ""));
  }

  /** Takes a value of the column to its partition's, in Iceberg's internal form. */
  public Function<Value, Object> function() {
    Type type = requireNonNull(sourceType());
    Function<Object, Object> transform = transform().bind(type);
    boolean millis = column.type().name().equals("timestamp(ms)");
    return value -> {
      try {
        Value exact = millis ? Value.of(Math.multiplyExact(value.number(), 1000)) : value;
        Object source = IcebergValues.of(column, type, exact);
        Object result = transform.apply(source);
        if (kind == Kind.TRUNCATE && overflows(type, source, result)) {
          throw InlayException.refused(
              "Cannot partition by "
                  + this
                  + ": the column holds "
                  + source
                  + ", which rounds down past the least "
                  + column.type().name()
                  + ". Choose another width or column.");
        }
        return result instanceof CharSequence text ? text.toString() : result;
      } catch (ArithmeticException | DateTimeException | UncheckedIOException e) {
        throw InlayException.refused(
            "Cannot partition by "
                + this
                + ": the column holds "
                + value
                + ", which is no valid "
                + column.type().name()
                + ". Choose another column.");
      }
    };
  }

  /** The least integers wrap around, and a filter for them would then skip their partition. */
  private static boolean overflows(Type type, Object source, Object truncated) {
    if (type instanceof Types.DecimalType decimal) {
      return ((BigDecimal) truncated).precision() > decimal.precision();
    }
    return source instanceof Number number && ((Number) truncated).longValue() > number.longValue();
  }

  /** A partition's value as people write it, such as {@code 2024-03}. */
  String text(Object value) {
    return transform()
        .toHumanString(transform().getResultType(requireNonNull(sourceType())), value);
  }

  /** Floats are left out, since their two zeros and many NaNs count as one in a layout. */
  private @Nullable Type sourceType() {
    Matcher decimal = DECIMAL.matcher(column.type().name());
    if (!column.isOrderable()) {
      return null;
    } else if (decimal.matches() && Integer.parseInt(decimal.group(1)) <= 38) {
      return Types.DecimalType.of(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (column.type().name()) {
      case "boolean" -> Types.BooleanType.get();
      case "int32" -> Types.IntegerType.get();
      case "int64", "uint32" -> Types.LongType.get();
      case "date" -> Types.DateType.get();
      case "timestamp(ms)", "timestamp(us)" -> Types.TimestampType.withoutZone();
      case "timestamp(ns)" -> Types.TimestampNanoType.withoutZone();
      case "string" -> Types.StringType.get();
      case "uuid" -> Types.UUIDType.get();
      default -> null;
    };
  }

  /** As --partition-by takes it. */
  @Override
  public String toString() {
    return kind == Kind.IDENTITY
        ? column.name()
        : kind.word() + "(" + (width > 0 ? width + ", " : "") + column.name() + ")";
  }
}
