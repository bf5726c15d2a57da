package dev.inlay.table;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * How one file's rows are written anew. Files whose projections have the same schema and pairs
 * merge exactly.
 *
 * @param schema of the new files
 * @param keyValues the footer pairs that stay true of them
 * @param sources one for each leaf of {@code schema}
 */
public record Projection(
    ParquetSchema schema, Map<String, String> keyValues, List<Source> sources) {
  /** Where the values of one new leaf come from. */
  public sealed interface Source {
    /** The leaf of the old file that is read, if any. */
    default ParquetSchema.@Nullable Leaf stored() {
      return null;
    }
  }

  /**
   * A stored leaf's values, as the same numbers or bytes in a type that may be wider. It has the
   * levels of the new leaf, or none at all. INT96 becomes microseconds in a 64-bit leaf.
   */
  public record Copy(ParquetSchema.Leaf stored) implements Source {
    /** Whether the physical type of a new leaf can take the values of an old one of its kind. */
    public static boolean fits(ParquetSchema.Leaf old, SchemaElement wider) {
      SchemaElement from = old.element();
      Type to = wider.getType();
      return switch (from.getType()) {
        case INT32 -> to == Type.INT32 || to == Type.INT64;
        case FLOAT -> to == Type.FLOAT || to == Type.DOUBLE;
        case FIXED_LEN_BYTE_ARRAY ->
            old.type().order() == KeyOrder.SHORT_DECIMAL
                ? (to == Type.INT32 && from.getType_length() <= Integer.BYTES)
                    || (to == Type.INT64 && from.getType_length() <= Long.BYTES)
                : to == from.getType() && from.getType_length() == wider.getType_length();
        default -> to == from.getType();
      };
    }
  }

  /**
   * One plain-encoded value in every row, without a length prefix. If null, the whole top-level
   * field is null.
   */
  public record Constant(@Nullable ByteBuffer value) implements Source {}

  /** A flat 64-bit leaf, where a missing value stands for {@code first + step * position}. */
  public record Inherited(ParquetSchema.@Nullable Leaf stored, long first, int step)
      implements Source {}

  /**
   * Hive, Impala and Spark shift INT96 timestamps by the local time zone or not, depending on
   * whether parquet-mr wrote them.
   */
  public boolean keepsParquetMrInt96(ParquetFooter footer) {
    return Objects.toString(footer.metadata().getCreated_by(), "").startsWith("parquet-mr")
        && schema.leaves().stream().anyMatch(leaf -> leaf.element().getType() == Type.INT96);
  }

  /** Keeps a file as it is. */
  public static Projection identity(ParquetFooter footer) {
    return new Projection(
        footer.schema(),
        footer.keyValues(),
        footer.schema().leaves().stream().<Source>map(Copy::new).toList());
  }
}
