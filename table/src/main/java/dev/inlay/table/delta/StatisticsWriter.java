package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.TextBounds;
import dev.inlay.table.Value;
import dev.inlay.table.ValueType;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.WrittenFile.ColumnSummary;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Spells a new file's statistics for the log. */
final class StatisticsWriter {
  private static final int KEY_CHARACTERS = 1024;
  private static final int DEFAULT_CHARACTERS = 32;
  private static final long MICROS_PER_MILLI = 1000;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final Version version;
  private final StatisticsColumns chosen;
  private final Set<Column> nanMaxima;
  private final int characters;

  private record Ends(@Nullable JsonNode min, @Nullable JsonNode max) {
    static final Ends NONE = new Ends(null, null);
  }

  /** {@code nanMaxima} are the columns whose maximum the log spells as NaN somewhere already. */
  StatisticsWriter(Version version, StatisticsColumns chosen, Set<Column> nanMaxima) {
    this.nanMaxima = nanMaxima;
    this.version = version;
    this.chosen = chosen;
    this.characters =
        Math.max(
            1,
            version.property(
                "delta.dataSkippingStringPrefixLength", Integer::valueOf, DEFAULT_CHARACTERS));
  }

  /** {@code legacyCalendar} is asked only about a file with dates before 1900. */
  String of(WrittenFile file, List<Column> keys, BooleanSupplier legacyCalendar) {
    ObjectNode statistics = NODES.objectNode().put("numRecords", file.rows());
    ObjectNode mins = statistics.putObject("minValues");
    ObjectNode maxes = statistics.putObject("maxValues");
    ObjectNode nulls = statistics.putObject("nullCount");
    for (Columns.Leaf leaf : version.columns().leaves()) {
      boolean key = keys.contains(leaf.column());
      ParquetSchema.Leaf stored = file.schema().find(leaf.column());
      if (stored == null || !chosen.isWritten(leaf.column(), key)) {
        continue;
      }
      ColumnSummary summary = file.columns().get(stored.index());
      put(nulls, leaf.physical(), NODES.numberNode(summary.nulls()));
      Ends ends = ends(leaf, stored, summary, key, legacyCalendar);
      put(mins, leaf.physical(), ends.min);
      put(maxes, leaf.physical(), ends.max);
      if (summary.nulls() < summary.values() && isBounded(leaf)) {
        // delta-rs's pyarrow reader skips a file that has bounds, but none of the filter's column.
        statistics.remove(ends.min == null ? List.of("minValues") : List.of());
        statistics.remove(ends.max == null ? List.of("maxValues") : List.of());
      }
    }
    if (version.features().contains("deletionVectors")) {
      statistics.put("tightBounds", true);
    }
    try {
      return Commit.JSON
          .writer()
          .with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
          .writeValueAsString(statistics);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isBounded(Columns.Leaf leaf) {
    return !leaf.column().type().name().equals("binary");
  }

  private static void put(ObjectNode root, List<String> path, @Nullable JsonNode value) {
    if (value != null) {
      ObjectNode parent = root;
      for (String name : path.subList(0, path.size() - 1)) {
        parent = parent.withObjectProperty(name);
      }
      parent.set(path.get(path.size() - 1), value);
    }
  }

  /** The stored type decides how bits are read; after type widening it may not be the table's. */
  private Ends ends(
      Columns.Leaf leaf,
      ParquetSchema.Leaf stored,
      ColumnSummary summary,
      boolean key,
      BooleanSupplier legacyCalendar) {
    ByteBuffer min = summary.min();
    ByteBuffer max = summary.max();
    String type = leaf.column().type().name();
    ValueType storedType = stored.type();
    if (summary.nans() > 0) {
      // Spark sorts NaN last, and skips those rows by any other maximum. But NaN as a maximum
      // misleads delta-rs's pyarrow reader, so it is written only where Spark has begun with it.
      JsonNode nan = nanMaxima.contains(leaf.column()) ? NODES.textNode("NaN") : null;
      return new Ends(min == null ? nan : number(storedType, min), nan);
    } else if (min == null || max == null || !isBounded(leaf)) {
      return Ends.NONE;
    } else if (type.equals("string")) {
      int length = key ? Math.max(characters, KEY_CHARACTERS) : characters;
      return storedType.order() == KeyOrder.BYTES
          ? new Ends(text(TextBounds.lower(min, length)), text(TextBounds.upper(max, length)))
          : Ends.NONE;
    } else if (!type.matches("date|timestamp.*")) {
      return new Ends(number(storedType, min), number(storedType, max));
    }
    Long from = micros(storedType, min);
    Long to = micros(storedType, max);
    if (from == null || to == null || (Scalars.isAncient(from) && legacyCalendar.getAsBoolean())) {
      return Ends.NONE;
    }
    // Readers add the cut microseconds to a maximum again, but rounding up needs no such trust.
    long raised = to + MICROS_PER_MILLI - 1;
    return new Ends(time(leaf, from), time(leaf, isSpellable(raised) ? raised : to));
  }

  private static @Nullable JsonNode text(@Nullable ByteBuffer bound) {
    return bound == null ? null : NODES.textNode(StandardCharsets.UTF_8.decode(bound).toString());
  }

  /** A float is spelled as the double that it is, which stays true if its column is widened. */
  private static @Nullable JsonNode number(ValueType type, ByteBuffer plain) {
    ByteBuffer bits = plain.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (type.name().startsWith("decimal")) {
      int scale = Integer.parseInt(type.name().replaceAll(".*,|\\)", ""));
      return new DecimalNode(
          type.order() == KeyOrder.SIGNED
              ? BigDecimal.valueOf(integer(type, plain), scale)
              : new BigDecimal(new BigInteger(ByteBuffers.toByteArray(plain)), scale));
    }
    return switch (type.name()) {
      case "boolean" -> NODES.booleanNode(bits.get() != 0);
      case "int32", "int64", "uint32" -> NODES.numberNode(integer(type, plain));
      case "float" -> NODES.numberNode((double) bits.getFloat());
      case "double" -> NODES.numberNode(bits.getDouble());
      default -> null;
    };
  }

  private static long integer(ValueType type, ByteBuffer plain) {
    return type.order().number(ByteBuffers.toByteArray(plain), 0, plain.remaining());
  }

  private static @Nullable Long micros(ValueType type, ByteBuffer plain) {
    try {
      return switch (type.name()) {
        case "date" -> Math.multiplyExact(integer(type, plain), Scalars.MICROS_PER_DAY);
        case "timestamp(ms)" -> Math.multiplyExact(integer(type, plain), MICROS_PER_MILLI);
        case "timestamp(us)" -> integer(type, plain);
        case "timestamp(ns)" -> Math.floorDiv(integer(type, plain), MICROS_PER_MILLI);
        default -> null;
      };
    } catch (ArithmeticException e) {
      return null;
    }
  }

  /** Readers disagree on years of other than four digits. */
  private static boolean isSpellable(long micros) {
    long day = Math.floorDiv(micros, Scalars.MICROS_PER_DAY);
    return day >= FIRST_DAY && day <= LAST_DAY;
  }

  private static @Nullable JsonNode time(Columns.Leaf leaf, long micros) {
    if (!isSpellable(micros)) {
      return null;
    }
    SchemaElement element = requireNonNull(leaf.element());
    LocalDateTime time =
        LocalDateTime.ofInstant(
            Instant.ofEpochMilli(Math.floorDiv(micros, MICROS_PER_MILLI)), ZoneOffset.UTC);
    return NODES.textNode(
        ParquetTypes.isTimestamp(element)
            ? MILLIS.format(time) + (ParquetTypes.isInstant(element) ? "Z" : "")
            : time.toLocalDate().toString());
  }

  /** What a scan will read of a key's exact bounds, once they have been through the log. */
  Bounds recorded(Column key, Bounds exact, boolean hasNaN) {
    if (!chosen.prunes(key) || hasNaN) {
      return Bounds.Rangeless.UNKNOWN;
    } else if (exact instanceof Bounds.Range range && key.type().name().startsWith("timestamp")) {
      long min = range.min().number();
      long max = range.max().number();
      return new Bounds.Range(
          Value.of(min - Math.floorMod(min, MICROS_PER_MILLI)),
          Value.of(max + Math.floorMod(-max, MICROS_PER_MILLI)));
    }
    return exact;
  }

  StatisticsColumns columns() {
    return chosen;
  }
}
