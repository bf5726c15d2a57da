package dev.inlay.table;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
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
   * levels of the new leaf, or none at all.
   */
  public record Copy(ParquetSchema.Leaf stored) implements Source {}

  /**
   * One plain-encoded value in every row, without a length prefix. If null, the whole top-level
   * field is null.
   */
  public record Constant(@Nullable ByteBuffer value) implements Source {}

  /** A flat 64-bit leaf, where a missing value stands for {@code first + step * position}. */
  public record Inherited(ParquetSchema.@Nullable Leaf stored, long first, int step)
      implements Source {}

  /** Keeps a file as it is. */
  public static Projection identity(ParquetFooter footer) {
    return new Projection(
        footer.schema(),
        footer.keyValues(),
        footer.schema().leaves().stream().<Source>map(Copy::new).toList());
  }
}
