package dev.inlay.table;

import java.util.Locale;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/**
 * The type of a leaf column, as far as layout cares.
 *
 * @param name for people, such as {@code decimal(12,2)}
 * @param order how its plain-encoded values sort
 * @param domain equal for two types whose {@link Value}s can be compared with each other
 */
public record ValueType(String name, KeyOrder order, String domain) {
  private static final int DIGITS_IN_A_LONG = 18;

  /** The type of a primitive element of a Parquet schema. */
  public static ValueType of(SchemaElement element) {
    if (element.isSetLogicalType()) {
      return logical(element, element.getLogicalType());
    }
    return element.isSetConverted_type() ? converted(element) : physical(element.getType());
  }

  private static ValueType logical(SchemaElement element, LogicalType type) {
    if (!type.isSet()) {
      return named("unknown logical type", KeyOrder.NONE);
    }
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> bytes("string");
      case BSON -> bytes("binary");
      case UUID -> bytes("uuid");
      case DATE -> named("date", KeyOrder.SIGNED);
      case TIME -> named("time(" + unit(type.getTIME().getUnit()) + ")", KeyOrder.SIGNED);
      case TIMESTAMP ->
          named("timestamp(" + unit(type.getTIMESTAMP().getUnit()) + ")", KeyOrder.SIGNED);
      case DECIMAL ->
          decimal(element, type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
      case INTEGER ->
          type.getINTEGER().isIsSigned() ? physical(element.getType()) : unsigned(element);
      case FLOAT16 -> new ValueType("float16", KeyOrder.FLOAT_16, "float");
      case UNKNOWN -> physical(element.getType());
      default -> named(type.getSetField().name().toLowerCase(Locale.ROOT), KeyOrder.NONE);
    };
  }

  private static ValueType converted(SchemaElement element) {
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> bytes("string");
      case DATE -> named("date", KeyOrder.SIGNED);
      case TIME_MILLIS -> named("time(ms)", KeyOrder.SIGNED);
      case TIME_MICROS -> named("time(us)", KeyOrder.SIGNED);
      case TIMESTAMP_MILLIS -> named("timestamp(ms)", KeyOrder.SIGNED);
      case TIMESTAMP_MICROS -> named("timestamp(us)", KeyOrder.SIGNED);
      case DECIMAL -> decimal(element, element.getPrecision(), element.getScale());
      case UINT_8, UINT_16, UINT_32, UINT_64 -> unsigned(element);
      case INTERVAL -> named("interval", KeyOrder.NONE);
      default -> physical(element.getType());
    };
  }

  private static ValueType physical(Type type) {
    return switch (type) {
      case BOOLEAN -> named("boolean", KeyOrder.SIGNED);
      case INT32 -> new ValueType("int32", KeyOrder.SIGNED, "integer");
      case INT64 -> new ValueType("int64", KeyOrder.SIGNED, "integer");
      case INT96 -> named("int96", KeyOrder.NONE);
      case FLOAT -> new ValueType("float", KeyOrder.FLOAT, "float");
      case DOUBLE -> new ValueType("double", KeyOrder.DOUBLE, "float");
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes("binary");
    };
  }

  private static ValueType unsigned(SchemaElement element) {
    return element.getType() == Type.INT64
        ? named("uint64", KeyOrder.UNSIGNED_64)
        : new ValueType("uint32", KeyOrder.UNSIGNED_32, "integer");
  }

  private static ValueType decimal(SchemaElement element, int precision, int scale) {
    boolean integer = element.getType() == Type.INT32 || element.getType() == Type.INT64;
    KeyOrder order =
        integer
            ? KeyOrder.SIGNED
            : precision <= DIGITS_IN_A_LONG ? KeyOrder.SHORT_DECIMAL : KeyOrder.LONG_DECIMAL;
    return new ValueType(
        "decimal(" + precision + "," + scale + ")",
        order,
        (order.isNumeric() ? "short" : "long") + " decimal " + scale);
  }

  private static String unit(TimeUnit unit) {
    return unit.isSetMILLIS() ? "ms" : unit.isSetMICROS() ? "us" : "ns";
  }

  private static ValueType bytes(String name) {
    return new ValueType(name, KeyOrder.BYTES, "bytes");
  }

  private static ValueType named(String name, KeyOrder order) {
    return new ValueType(name, order, name);
  }
}
