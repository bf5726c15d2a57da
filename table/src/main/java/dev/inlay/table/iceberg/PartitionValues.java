package dev.inlay.table.iceberg;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Value;
import dev.inlay.table.partition.IcebergValues;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** What one partition says of its source columns: each transform, run backwards. */
final class PartitionValues {
  private static final ColumnStatistics NOT_NULL =
      new ColumnStatistics(Bounds.Rangeless.UNKNOWN, Presence.NONE, Presence.UNKNOWN);
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "year",
          ChronoUnit.YEARS,
          "month",
          ChronoUnit.MONTHS,
          "day",
          ChronoUnit.DAYS,
          "hour",
          ChronoUnit.HOURS);
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private final Map<Column, ColumnStatistics> statistics = new HashMap<>();
  private final Map<Column, String> literals = new HashMap<>();
  private final List<Bucket> buckets = new ArrayList<>();

  private record Bucket(Column column, Type type, Function<Object, ?> hash, Object number) {}

  @SuppressWarnings("unchecked") // A transform takes values of its source's type.
  PartitionValues(Partition partition, Columns columns) {
    for (int at = 0; at < partition.spec().fields().size(); at++) {
      PartitionField field = partition.spec().fields().get(at);
      Column column = columns.find(field.sourceId());
      if (column == null || !column.isOrderable() || field.transform().isVoid()) {
        continue;
      }
      Type type = columns.typeOf(column);
      Object value = partition.tuple().get(at, Object.class);
      String transform = field.transform().toString();
      if (value != null && transform.startsWith("bucket")) {
        buckets.add(
            new Bucket(column, type, ((Transform<Object, ?>) field.transform()).bind(type), value));
      }
      if (field.transform().isIdentity()) {
        literal(type, value).ifPresent(literal -> literals.put(column, literal));
      }
      statistics.merge(column, invert(transform, column, type, value), PartitionValues::narrower);
    }
  }

  ColumnStatistics statistics(Column column) {
    return statistics.getOrDefault(column, ColumnStatistics.UNKNOWN);
  }

  Optional<String> literal(Column column) {
    return Optional.ofNullable(literals.get(column));
  }

  boolean bucketMayHold(Column column, Value value) {
    return buckets.stream()
        .allMatch(
            bucket ->
                !bucket.column.equals(column)
                    || bucket.number.equals(
                        bucket.hash.apply(IcebergValues.of(column, bucket.type, value))));
  }

  private static Optional<String> literal(Type type, @Nullable Object value) {
    if (value == null) {
      return TableStatistics.literal(null, false);
    }
    return switch (type.typeId()) {
      case INTEGER, LONG, BOOLEAN -> TableStatistics.literal(value.toString(), false);
      case STRING -> TableStatistics.literal(value.toString(), true);
      case DATE -> Optional.of("DATE '" + LocalDate.ofEpochDay((Integer) value) + "'");
      default -> Optional.empty();
    };
  }

  private static ColumnStatistics invert(
      String transform, Column column, Type type, @Nullable Object value) {
    boolean truncates = transform.startsWith("truncate");
    ChronoUnit unit = UNITS.get(transform);
    if (unit == null
        && !truncates
        && !transform.equals("identity")
        && !transform.startsWith("bucket")) {
      return ColumnStatistics.UNKNOWN;
    } else if (value == null) {
      return ColumnStatistics.ALL_NULL;
    } else if (unit != null) {
      return period((Integer) value, unit, column);
    } else if (transform.startsWith("bucket")) {
      return NOT_NULL;
    }
    Value low =
        BoundFormat.read(column, ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value)));
    if (!truncates || low == null) {
      return ColumnStatistics.between(low, low);
    } else if (column.type().order().isNumeric()) {
      int width = Integer.parseInt(transform.replaceAll("\\D", ""));
      // Truncating the least integers wraps around to the greatest.
      long greatest = type.typeId() == Type.TypeID.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
      return low.number() > greatest - width
          ? NOT_NULL
          : ColumnStatistics.between(low, Value.of(low.number() + width - 1));
    } else if (type.typeId() != Type.TypeID.STRING) {
      return NOT_NULL;
    }
    byte[] high = Arrays.copyOf(low.bytes(), low.bytes().length + 1);
    high[high.length - 1] = (byte) 0xFF;
    return ColumnStatistics.between(low, Value.of(high));
  }

  /**
   * Iceberg up to 0.10 put times before 1970 one partition late, and readers still allow for it.
   */
  private static ColumnStatistics period(long ordinal, ChronoUnit unit, Column column) {
    String type = column.type().name();
    try {
      long low = stored(EPOCH.plus(ordinal <= 0 ? ordinal - 1 : ordinal, unit), type);
      return ColumnStatistics.between(
          Value.of(low), Value.of(stored(EPOCH.plus(ordinal + 1, unit), type) - 1));
    } catch (ArithmeticException | DateTimeException e) {
      return NOT_NULL;
    }
  }

  private static long stored(LocalDateTime moment, String type) {
    long perSecond = type.endsWith("(ns)") ? 1_000_000_000 : 1_000_000;
    return type.equals("date")
        ? moment.toLocalDate().toEpochDay()
        : Math.multiplyExact(moment.toEpochSecond(ZoneOffset.UTC), perSecond);
  }

  private static ColumnStatistics narrower(ColumnStatistics first, ColumnStatistics second) {
    return second.bounds() instanceof Bounds.Range
            && !first.bounds().union(second.bounds()).equals(second.bounds())
        ? second
        : first;
  }
}
