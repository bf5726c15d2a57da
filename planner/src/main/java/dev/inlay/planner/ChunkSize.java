package dev.inlay.planner;

import dev.inlay.table.Bounds;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * Estimates from a chunk's metadata what its values take once rewritten, which decides how many
 * files there will be.
 */
final class ChunkSize {
  /**
   * What plain texts typically shrink to once their lengths are packed apart or a dictionary holds
   * them.
   */
  private static final double TEXT_WITHOUT_LENGTHS = 0.85;

  /** A dictionary that is more of its chunk than this holds values that hardly repeat. */
  private static final double IDLE_DICTIONARY = 0.72;

  /** The gap between two values of a counter, once its rows are spread over the cells. */
  private static final int COUNTER_GAP_BITS = 8;

  private ChunkSize() {}

  static long rewritten(ColumnMetaData chunk, ParquetSchema.Leaf leaf, boolean deltaEncodings) {
    long stored = chunk.getTotal_compressed_size();
    long dictionary = dictionaryBytes(chunk);
    if (chunk.getType() == Type.BYTE_ARRAY) {
      boolean plain = dictionary == 0 && chunk.getEncodings().contains(Encoding.PLAIN);
      return plain && deltaEncodings ? (long) (stored * TEXT_WITHOUT_LENGTHS) : stored;
    }
    // Some writers keep a dictionary whatever it costs. Without it, the values remain and the ids
    // go.
    long plain = dictionary > IDLE_DICTIONARY * stored ? dictionary : stored;
    boolean integer = chunk.getType() == Type.INT32 || chunk.getType() == Type.INT64;
    return integer && deltaEncodings
        ? Math.min(plain, deltaBytes(chunk, leaf.type().order()))
        : plain;
  }

  static long dictionaryBytes(ColumnMetaData chunk) {
    return chunk.getDictionary_page_offset() > 0
        ? Math.max(0, chunk.getData_page_offset() - chunk.getDictionary_page_offset())
        : 0;
  }

  /** A difference takes one bit more than the range does, and a null about one bit. */
  private static long deltaBytes(ColumnMetaData chunk, KeyOrder order) {
    Statistics statistics = chunk.getStatistics();
    if (statistics == null
        || !statistics.isSetMin_value()
        || !statistics.isSetMax_value()
        || !(Bounds.of(
                order.value(statistics.getMin_value()), order.value(statistics.getMax_value()))
            instanceof Bounds.Range range)) {
      return Long.MAX_VALUE;
    }
    long span = range.max().number() - range.min().number();
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(span);
    int valueBits = span + 1 == chunk.getNum_values() ? Math.min(bits, COUNTER_GAP_BITS) : bits;
    return (chunk.getNum_values() * valueBits - statistics.getNull_count() * (valueBits - 1))
        / Byte.SIZE;
  }
}
