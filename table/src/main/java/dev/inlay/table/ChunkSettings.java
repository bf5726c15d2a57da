package dev.inlay.table;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the chunks of one column are written.
 *
 * @param pageBytes the most in a page, before compression
 * @param dictionaryBytes the most in a dictionary, 0 for none, or null to let Inlay choose
 * @param bloomFalsePositives the most that a bloom filter lets through, unless it would outgrow
 *     {@code bloomBytes}
 * @param statistics whether the footer and the page index get its bounds
 */
public record ChunkSettings(
    int pageBytes,
    int pageRows,
    @Nullable Integer dictionaryBytes,
    double bloomFalsePositives,
    int bloomBytes,
    boolean statistics) {
  /**
   * A filter's size is a power of two, so its real rate lies between this one and a thirtieth of
   * it.
   */
  public static final ChunkSettings DEFAULT =
      new ChunkSettings(1 << 20, Integer.MAX_VALUE, null, 0.02, 128 << 20, true);

  /** The settings of all columns: the usual ones, and those that differ by their field ids. */
  public record ByColumn(ChunkSettings usual, Map<Integer, ChunkSettings> exceptions) {
    public ChunkSettings of(ParquetSchema.Leaf leaf) {
      return exceptions.getOrDefault(leaf.element().getField_id(), usual);
    }
  }
}
