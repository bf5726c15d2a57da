package dev.inlay.table.iceberg;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * One file's bounds, kept as the manifest's bytes and decoded on each access. That takes a third of
 * the memory of the objects, which counts at 100,000 files of 100 columns.
 */
final class FileBounds extends AbstractList<Bounds> implements RandomAccess {
  private static final int EMPTY = -1;
  private static final int UNKNOWN = -2;

  private final List<Column> columns;
  private final byte[] data;

  /** For each column where it starts, then where its upper bound starts or why it has no range. */
  private final int[] offsets;

  FileBounds(org.apache.iceberg.DataFile file, List<Column> columns) {
    this.columns = columns;
    this.offsets = new int[2 * columns.size() + 1];
    Map<Integer, Long> nulls = orEmpty(file.nullValueCounts());
    Map<Integer, Long> nans = orEmpty(file.nanValueCounts());
    Map<Integer, ByteBuffer> lowers = orEmpty(file.lowerBounds());
    Map<Integer, ByteBuffer> uppers = orEmpty(file.upperBounds());
    List<ByteBuffer> parts = new ArrayList<>();
    int end = 0;
    for (int i = 0; i < columns.size(); i++) {
      Integer id = columns.get(i).fieldId();
      ByteBuffer lower = lowers.get(id);
      ByteBuffer upper = uppers.get(id);
      if (nulls.getOrDefault(id, 0L) + nans.getOrDefault(id, 0L) == file.recordCount()) {
        offsets[2 * i + 1] = EMPTY;
      } else if (lower == null || upper == null) {
        offsets[2 * i + 1] = UNKNOWN;
      } else {
        offsets[2 * i + 1] = end + lower.remaining();
        end += lower.remaining() + upper.remaining();
        parts.add(lower);
        parts.add(upper);
      }
      offsets[2 * i + 2] = end;
    }
    this.data = new byte[end];
    ByteBuffer packed = ByteBuffer.wrap(data);
    parts.forEach(part -> packed.put(part.duplicate()));
  }

  private static <T> Map<Integer, T> orEmpty(@Nullable Map<Integer, T> map) {
    return map == null ? Map.of() : map;
  }

  @Override
  public Bounds get(int index) {
    Column column = columns.get(index);
    int middle = offsets[2 * index + 1];
    return switch (middle) {
      case EMPTY -> Bounds.Rangeless.EMPTY;
      case UNKNOWN -> Bounds.Rangeless.UNKNOWN;
      default ->
          Bounds.of(
              BoundFormat.read(column, Arrays.copyOfRange(data, offsets[2 * index], middle)),
              BoundFormat.read(column, Arrays.copyOfRange(data, middle, offsets[2 * index + 2])));
    };
  }

  @Override
  public int size() {
    return columns.size();
  }
}
