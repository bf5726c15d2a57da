package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The partition values that a source's projections write into its files, as Delta's do. */
final class FilledPartitions {
  private record Filled(ParquetSchema.Leaf leaf, @Nullable ByteBuffer plain) {}

  private final Set<String> columns = new LinkedHashSet<>();
  private final Map<List<String>, Filled> values = new HashMap<>();

  void add(String partition, Projection projection, List<String> partitionColumns) {
    for (String column : partitionColumns) {
      for (ParquetSchema.Leaf leaf : projection.schema().leaves()) {
        if (leaf.path().equals(List.of(column))
            && projection.sources().get(leaf.index()) instanceof Projection.Constant constant) {
          columns.add(column);
          values.put(List.of(partition, column), new Filled(leaf, constant.value()));
        }
      }
    }
  }

  Set<String> columns() {
    return columns;
  }

  @Nullable Object value(String partition, String column, Type type) {
    Filled filled = requireNonNull(values.get(List.of(partition, column)));
    if (filled.plain == null) {
      return null;
    }
    Object value =
        Conversions.fromByteBuffer(type, BoundFormat.write(type, filled.leaf, filled.plain));
    return value instanceof CharSequence text ? text.toString() : value;
  }
}
