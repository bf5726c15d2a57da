package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Physical;
import dev.inlay.table.KeyOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * A way to write a chunk's values. Those with the same use are listed from the quickest to the
 * slowest.
 */
enum Style {
  DICTIONARY_IDS(Encoding.RLE_DICTIONARY, false),
  DELTAS(Encoding.DELTA_BINARY_PACKED, false),
  WHOLE_BYTE_DELTAS(Encoding.DELTA_BINARY_PACKED, true),
  LENGTHS_FIRST(Encoding.DELTA_LENGTH_BYTE_ARRAY, false),
  PLAIN(Encoding.PLAIN, false),
  THOROUGH_PLAIN(Encoding.PLAIN, true);

  final Encoding encoding;

  /** Whether the codec should search harder than by default. */
  final boolean thorough;

  Style(Encoding encoding, boolean thorough) {
    this.encoding = encoding;
    this.thorough = thorough;
  }

  static boolean takesDeltas(ColumnFormat format, ChunkValues values) {
    Physical physical = format.physical();
    return format.deltaEncodings().contains(DELTAS.encoding)
        && (physical.type() == Type.INT32 || physical.type() == Type.INT64)
        && DeltaEncoder.fits(values.min(), values.max(), physical.width());
  }

  /** What a chunk without a dictionary may use. */
  static List<Style> candidates(ColumnFormat format, ChunkValues values) {
    List<Style> styles = new ArrayList<>();
    if (takesDeltas(format, values)) {
      styles.addAll(List.of(DELTAS, WHOLE_BYTE_DELTAS));
    } else if (format.deltaEncodings().contains(LENGTHS_FIRST.encoding)
        && format.physical().type() == Type.BYTE_ARRAY
        && format.physical().order() == KeyOrder.BYTES) {
      styles.add(LENGTHS_FIRST);
    }
    styles.add(PLAIN);
    if (PageWriter.canBeThorough(format)) {
      styles.add(THOROUGH_PLAIN);
    }
    return styles;
  }
}
