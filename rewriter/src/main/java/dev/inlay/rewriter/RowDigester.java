package dev.inlay.rewriter;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/** Digests one column of a row group, row by row, as parquet-java decodes it. */
interface RowDigester {
  /** Adds the next row's levels and values. */
  long addNext(long digest);

  static RowDigester of(ColumnDescriptor column, PageReadStore pages) {
    return new Stored(column, pages, null);
  }

  /** The columns that a projection makes of the stored ones, from this position in the file on. */
  static List<RowDigester> of(
      Projection projection, List<ColumnDescriptor> columns, PageReadStore pages, long position) {
    List<RowDigester> digesters = new ArrayList<>();
    for (ParquetSchema.Leaf leaf : projection.schema().leaves()) {
      Projection.Source source = projection.sources().get(leaf.index());
      ParquetSchema.Leaf old = source.stored();
      Stored stored = old == null ? null : new Stored(columns.get(old.index()), pages, leaf);
      if (source instanceof Projection.Inherited inherited) {
        digesters.add(inherited(inherited, stored, leaf, position));
      } else if (source instanceof Projection.Constant constant) {
        digesters.add(digest -> addConstant(digest, leaf, constant.value()));
      } else {
        digesters.add(requireNonNull(stored));
      }
    }
    return digesters;
  }

  private static RowDigester inherited(
      Projection.Inherited source,
      @Nullable Stored stored,
      ParquetSchema.Leaf leaf,
      long firstRow) {
    long[] position = {firstRow};
    return digest -> {
      long otherwise = source.first() + source.step() * position[0]++;
      return Digest.add(
          Digest.addLevels(digest, 0, leaf.maxDefinition()),
          stored == null ? otherwise : stored.nextLong(otherwise));
    };
  }

  private static long addConstant(
      long digest, ParquetSchema.Leaf leaf, @Nullable ByteBuffer plain) {
    if (plain == null) {
      return Digest.addLevels(digest, 0, 0);
    }
    long result = Digest.addLevels(digest, 0, leaf.maxDefinition());
    ByteBuffer value = plain.slice();
    return switch (leaf.element().getType()) {
      case BOOLEAN -> Digest.add(result, value.get());
      case INT32, FLOAT -> Digest.add(result, value.order(ByteOrder.LITTLE_ENDIAN).getInt());
      case INT64, DOUBLE -> Digest.add(result, value.order(ByteOrder.LITTLE_ENDIAN).getLong());
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> Digest.addBytes(result, value);
    };
  }

  /** A stored column, digested as the leaf that it is copied to, if any. */
  final class Stored implements RowDigester {
    private static final PrimitiveConverter UNUSED = new PrimitiveConverter() {};

    private final ColumnDescriptor column;
    private final ColumnReader reader;
    private final @Nullable Type newType;
    private final int newMaxDefinition;
    private long entriesLeft;

    private Stored(
        ColumnDescriptor column, PageReadStore pages, ParquetSchema.@Nullable Leaf copy) {
      this.column = column;
      newType = copy == null ? null : copy.element().getType();
      newMaxDefinition = copy == null ? column.getMaxDefinitionLevel() : copy.maxDefinition();
      entriesLeft = pages.getPageReader(column).getTotalValueCount();
      reader = new ColumnReaderImpl(column, pages.getPageReader(column), UNUSED, null);
    }

    @Override
    public long addNext(long digest) {
      long result = digest;
      do {
        result =
            Digest.addLevels(
                result,
                reader.getCurrentRepetitionLevel(),
                hasValue() ? newMaxDefinition : reader.getCurrentDefinitionLevel());
        if (hasValue()) {
          result = addValue(result);
        }
        reader.consume();
      } while (--entriesLeft > 0 && reader.getCurrentRepetitionLevel() > 0);
      return result;
    }

    private boolean hasValue() {
      return reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel();
    }

    private long nextLong(long ifNull) {
      long value = hasValue() ? reader.getLong() : ifNull;
      reader.consume();
      return value;
    }

    private static long micros(NanoTime time) {
      long day = time.getJulianDay() - LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);
      return day * TimeUnit.DAYS.toMicros(1)
          + TimeUnit.NANOSECONDS.toMicros(time.getTimeOfDayNanos());
    }

    private long addValue(long digest) {
      return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
        case BOOLEAN -> Digest.add(digest, reader.getBoolean() ? 1 : 0);
        case INT32 -> Digest.add(digest, reader.getInteger());
        case INT64 -> Digest.add(digest, reader.getLong());
        case FLOAT ->
            Digest.add(
                digest,
                newType == Type.DOUBLE
                    ? Double.doubleToRawLongBits(reader.getFloat())
                    : Float.floatToRawIntBits(reader.getFloat()));
        case DOUBLE -> Digest.add(digest, Double.doubleToRawLongBits(reader.getDouble()));
        case INT96 ->
            newType == Type.INT64
                ? Digest.add(digest, micros(NanoTime.fromBinary(reader.getBinary())))
                : Digest.addBytes(
                    digest, reader.getBinary().toByteBuffer().order(ByteOrder.BIG_ENDIAN));
        case BINARY, FIXED_LEN_BYTE_ARRAY ->
            newType == Type.INT32 || newType == Type.INT64
                ? Digest.add(digest, new BigInteger(reader.getBinary().getBytes()).longValueExact())
                : Digest.addBytes(
                    digest, reader.getBinary().toByteBuffer().order(ByteOrder.BIG_ENDIAN));
      };
    }
  }
}
