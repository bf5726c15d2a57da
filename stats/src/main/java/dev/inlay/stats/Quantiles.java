package dev.inlay.stats;

import dev.inlay.table.Bounds;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Estimates where a column's rows lie, as if each file's were spread evenly over its range. */
public final class Quantiles {
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  private Quantiles() {}

  /**
   * Ascending values with about as many rows between each two. The first and the last are true
   * bounds. Empty if no file has a range.
   *
   * @param column an index of {@link Snapshot#boundedColumns}
   */
  public static List<Value> estimate(Snapshot snapshot, int column, int parts) {
    List<DataFile> files =
        snapshot.files().stream()
            .filter(file -> file.bounds().get(column) instanceof Bounds.Range)
            .toList();
    double rowsPerValue = Math.max(1.0, files.stream().mapToDouble(DataFile::rows).sum()) / parts;
    List<Value> values = new ArrayList<>();
    Bounds all = Bounds.Rangeless.EMPTY;
    long rows = 0;
    for (DataFile file : files) {
      Bounds.Range range = (Bounds.Range) file.bounds().get(column);
      all = all.union(range);
      rows += file.rows();
      while ((values.size() + 0.5) * rowsPerValue < rows) {
        values.add(
            Interpolation.at(
                range,
                values.size() * GOLDEN_RATIO % 1,
                snapshot.boundedColumns().get(column).type().order()));
      }
    }
    if (all instanceof Bounds.Range range) {
      Collections.addAll(values, range.min(), range.max());
    }
    Collections.sort(values);
    return values;
  }
}
