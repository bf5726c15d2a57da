package dev.inlay.table;

import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * How a table wants its files written. What is null is left to the inputs or to Inlay.
 *
 * @param bloomFilterColumns columns that get a bloom filter even if their inputs have none
 * @param deltaEncodings whether readers of this format know the delta encodings even if no input
 *     uses them
 */
public record WriteSettings(
    long targetFileBytes,
    @Nullable Long rowGroupBytes,
    @Nullable CompressionCodec codec,
    @Nullable Integer compressionLevel,
    Set<Column> bloomFilterColumns,
    boolean deltaEncodings,
    ChunkSettings.ByColumn chunks) {
  /** For a format that has no settings for pages. */
  public WriteSettings(
      long targetFileBytes,
      @Nullable Long rowGroupBytes,
      @Nullable CompressionCodec codec,
      @Nullable Integer compressionLevel,
      Set<Column> bloomFilterColumns,
      boolean deltaEncodings) {
    this(
        targetFileBytes,
        rowGroupBytes,
        codec,
        compressionLevel,
        bloomFilterColumns,
        deltaEncodings,
        new ChunkSettings.ByColumn(ChunkSettings.DEFAULT, Map.of()));
  }

  /** For a table without settings of its own. */
  public static final WriteSettings DEFAULT =
      new WriteSettings(128_000_000, null, null, null, Set.of(), true);
}
