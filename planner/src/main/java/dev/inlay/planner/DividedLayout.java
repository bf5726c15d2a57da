package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * Sends a row to its new partition, and then to a leaf of that partition. A text can serve both
 * steps, so its code holds the census's above the layout's.
 *
 * @param columns the layout's {@code keys} first
 */
record DividedLayout(Census census, Layout inner, int partitions, int keys, List<Column> columns)
    implements Layout {
  @Override
  public long textCode(int key, byte[] data, int from, int length) {
    int field = census.columns().indexOf(columns.get(key));
    return (field < 0 ? 0 : census.textCode(field, data, from, length) << Integer.SIZE)
        | (key < keys ? inner.textCode(key, data, from, length) : 0);
  }

  @Override
  public void routeParts(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
    long[][] ofFields = new long[census.columns().size()][];
    long[][] ofKeys = Arrays.copyOf(codes, keys);
    for (int field = 0; field < ofFields.length; field++) {
      int key = columns.indexOf(census.columns().get(field));
      boolean text = !columns.get(key).type().order().isNumeric();
      ofFields[field] = text ? half(codes[key], rows, Integer.SIZE) : codes[key];
      if (text && key < keys) {
        ofKeys[key] = half(codes[key], rows, 0);
      }
    }
    census.number(ofFields, rows, leaves);
    if (census.partitions() != partitions) {
      throw InlayException.conflict("A file changed while it was being partitioned. Run again.");
    }
    inner.routeParts(ofKeys, rows, firstOrdinal, leaves);
  }

  private static long[] half(long[] codes, int rows, int shift) {
    long[] half = new long[rows];
    for (int row = 0; row < rows; row++) {
      half[row] = codes[row] == NULL ? NULL : (int) (codes[row] >>> shift);
    }
    return half;
  }

  @Override
  public Shape shape() {
    return inner.shape();
  }

  @Override
  public boolean sortsRows() {
    return inner.sortsRows();
  }

  @Override
  public int leafOfSampled(int row) {
    return inner.leafOfSampled(row);
  }
}
