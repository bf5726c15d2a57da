package dev.inlay.table.delta;

import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Delta's primitive types as Spark and delta-rs store them, but with timestamps in microseconds.
 */
final class ParquetTypes {
  private static final int DIGITS_IN_AN_INT = 9;
  private static final int DIGITS_IN_A_LONG = 18;

  private ParquetTypes() {}

  /** A new element without name and repetition; null for a type that has no one plain form. */
  static @Nullable SchemaElement of(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal(decimal.getPrecision(), decimal.getScale());
    } else if (type instanceof StringType) {
      return stored(
          Type.BYTE_ARRAY,
          ConvertedType.UTF8,
          LogicalType.STRING(new org.apache.parquet.format.StringType()));
    }
    return switch (type instanceof BasePrimitiveType ? type.toString() : "") {
      case "boolean" -> stored(Type.BOOLEAN, null, null);
      case "byte" -> narrow(ConvertedType.INT_8, Byte.SIZE);
      case "short" -> narrow(ConvertedType.INT_16, Short.SIZE);
      case "integer" -> stored(Type.INT32, null, null);
      case "long" -> stored(Type.INT64, null, null);
      case "float" -> stored(Type.FLOAT, null, null);
      case "double" -> stored(Type.DOUBLE, null, null);
      case "binary" -> stored(Type.BYTE_ARRAY, null, null);
      case "date" -> stored(Type.INT32, ConvertedType.DATE, LogicalType.DATE(new DateType()));
      case "timestamp" -> stored(Type.INT64, ConvertedType.TIMESTAMP_MICROS, micros(true));
      case "timestamp_ntz" -> stored(Type.INT64, null, micros(false));
      default -> null;
    };
  }

  static boolean isTimestamp(SchemaElement element) {
    return element.isSetLogicalType() && element.getLogicalType().isSetTIMESTAMP();
  }

  static boolean isInstant(SchemaElement element) {
    return isTimestamp(element) && element.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC();
  }

  private static SchemaElement decimal(int precision, int scale) {
    SchemaElement element =
        stored(
                precision <= DIGITS_IN_AN_INT ? Type.INT32 : Type.INT64,
                ConvertedType.DECIMAL,
                LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(scale, precision)))
            .setPrecision(precision)
            .setScale(scale);
    return precision <= DIGITS_IN_A_LONG
        ? element
        : element
            .setType(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(BigInteger.TEN.pow(precision).toByteArray().length);
  }

  private static SchemaElement narrow(ConvertedType converted, int bits) {
    return stored(Type.INT32, converted, LogicalType.INTEGER(new IntType((byte) bits, true)));
  }

  private static LogicalType micros(boolean instant) {
    return LogicalType.TIMESTAMP(new TimestampType(instant, TimeUnit.MICROS(new MicroSeconds())));
  }

  private static SchemaElement stored(
      Type physical, @Nullable ConvertedType converted, @Nullable LogicalType logical) {
    return new SchemaElement()
        .setType(physical)
        .setConverted_type(converted)
        .setLogicalType(logical);
  }
}
