package dev.inlay.table;

import static dev.inlay.table.Bounds.Rangeless.EMPTY;
import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * The footer of one Parquet file. It must not be changed.
 *
 * @param bytes its serialized size
 */
public record ParquetFooter(FileMetaData metadata, ParquetSchema schema, int bytes) {
  public List<RowGroup> rowGroups() {
    return metadata.getRow_groups();
  }

  /** Summed over the row groups, as readers do: some writers leave the file's own count at zero. */
  public long rows() {
    long rows = 0;
    for (RowGroup group : rowGroups()) {
      rows += group.getNum_rows();
    }
    return rows;
  }

  /**
   * The writer's key-value pairs in their order. A key without a value maps to the empty string.
   */
  public Map<String, String> keyValues() {
    Map<String, String> pairs = new LinkedHashMap<>();
    if (metadata.isSetKey_value_metadata()) {
      for (KeyValue pair : metadata.getKey_value_metadata()) {
        pairs.put(pair.getKey(), Objects.toString(pair.getValue(), ""));
      }
    }
    return pairs;
  }

  /** A column's bounds over the whole file. */
  public Bounds bounds(Column column) {
    Bounds bounds = EMPTY;
    for (RowGroup group : rowGroups()) {
      bounds = bounds.union(bounds(group, column));
    }
    return bounds;
  }

  /**
   * A column's bounds in one row group; unknown if this file stores it as a type that does not
   * compare with the table's.
   */
  public Bounds bounds(RowGroup group, Column column) {
    ParquetSchema.Leaf leaf = schema.find(column);
    if (leaf == null || group.getNum_rows() == 0) {
      return EMPTY;
    }
    ColumnMetaData chunk = group.getColumns().get(leaf.index()).getMeta_data();
    Statistics statistics = chunk.getStatistics();
    if (statistics == null || !leaf.type().domain().equals(column.type().domain())) {
      return UNKNOWN;
    }
    if (statistics.isSetNull_count() && statistics.getNull_count() == chunk.getNum_values()) {
      return EMPTY;
    }
    KeyOrder order = leaf.type().order();
    if (statistics.isSetMin_value() && statistics.isSetMax_value()) {
      return Bounds.of(
          order.value(statistics.getMin_value()), order.value(statistics.getMax_value()));
    }
    // The deprecated pair was compared as signed, which is right only for signed numbers.
    boolean signed =
        order == KeyOrder.SIGNED || chunk.getType() == Type.FLOAT || chunk.getType() == Type.DOUBLE;
    return signed && statistics.isSetMin() && statistics.isSetMax()
        ? Bounds.of(order.value(statistics.getMin()), order.value(statistics.getMax()))
        : UNKNOWN;
  }
}
