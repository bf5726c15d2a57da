package dev.inlay.stats.workload;

import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A table to bind queries to, and a short notation for what comes out. */
final class Sales {
  static final Clock CLOCK = Clock.fixed(Instant.parse("1970-01-31T00:00:10Z"), ZoneOffset.UTC);
  static final Target TARGET =
      new Target(
          "/warehouse/shop.db/sales",
          List.of(
              column("id", "int64", KeyOrder.SIGNED, "integer"),
              column("Age", "int32", KeyOrder.SIGNED, "integer"),
              column("year", "int32", KeyOrder.SIGNED, "integer"),
              column("big", "uint64", KeyOrder.UNSIGNED_64, "uint64"),
              column("price", "decimal(12,2)", KeyOrder.SHORT_DECIMAL, "short decimal 2"),
              column("name", "string", KeyOrder.BYTES, "bytes"),
              column("geo.city", "string", KeyOrder.BYTES, "bytes"),
              column("day", "date", KeyOrder.SIGNED, "date"),
              column("ts", "timestamp(ms)", KeyOrder.SIGNED, "timestamp(ms)"),
              column("paid", "boolean", KeyOrder.SIGNED, "boolean"),
              column("old", "int96", KeyOrder.NONE, "int96")));

  private Sales() {}

  private static Column column(String name, String type, KeyOrder order, String domain) {
    return new Column(
        List.of(name.split("\\.", -1)), Column.BY_NAME, new ValueType(type, order, domain), false);
  }

  static Workload bind(String... queries) {
    return QueryLog.read(List.of(queries), List.of(), 1).bind(TARGET, CLOCK);
  }

  /** Queries are joined by a semicolon. A moving end has a tilde. */
  static String show(Workload workload) {
    return workload.queries().stream().map(Sales::show).collect(Collectors.joining("; "));
  }

  private static String show(Query query) {
    return query.alternatives().isEmpty()
        ? "none"
        : query.alternatives().stream().map(Sales::show).collect(Collectors.joining(" or "));
  }

  private static String show(Map<Column, Constraint> alternative) {
    List<String> parts = new ArrayList<>();
    alternative.forEach(
        (column, constraint) ->
            parts.add(column.name() + " " + show(constraint, column.type().order())));
    return parts.isEmpty() ? "all" : String.join(" & ", parts);
  }

  private static String show(Constraint constraint, KeyOrder order) {
    if (constraint.hasUnknownLiteral()) {
      return constraint.isEquality() ? "=?" : "<?";
    }
    List<String> parts = new ArrayList<>();
    for (Interval interval : constraint.intervals()) {
      String low = (interval.lowMoves() ? "~" : "") + show(interval.low(), order);
      parts.add(
          interval.isPoint(order)
              ? low
              : low + ".." + (interval.highMoves() ? "~" : "") + show(interval.high(), order));
    }
    if (constraint.nulls()) {
      parts.add("null");
    }
    return String.join(",", parts);
  }

  private static String show(Value value, KeyOrder order) {
    return value == null
        ? ""
        : order.isNumeric()
            ? Long.toString(value.number())
            : new String(value.bytes(), StandardCharsets.UTF_8).replace("\0", "+");
  }
}
