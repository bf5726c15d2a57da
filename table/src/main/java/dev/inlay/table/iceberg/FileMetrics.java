package dev.inlay.table.iceberg;

import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Value;
import dev.inlay.table.WrittenFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsModes.MetricsMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * What the manifest records about a new file, under the table's metrics modes. Where the user set
 * no mode, a key keeps long bounds: Iceberg's defaults of 16 characters and 100 columns would hide
 * it.
 */
final class FileMetrics {
  private static final MetricsMode KEY_MODE = MetricsModes.Truncate.withLength(1024);

  private final TableMetadata metadata;
  private final Columns columns;
  private final MetricsConfig config;

  FileMetrics(TableMetadata metadata) {
    this.metadata = metadata;
    this.columns = new Columns(metadata.schema());
    this.config =
        MetricsConfig.from(metadata.properties(), metadata.schema(), metadata.sortOrder());
  }

  Columns columns() {
    return columns;
  }

  Metrics of(WrittenFile file, List<Column> keys) {
    columns.checkMovable(file.file().path(), file.schema());
    Metrics metrics =
        new Metrics(
            file.rows(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>(),
            new HashMap<>());
    for (Column column : columns.all()) {
      MetricsMode mode =
          keys.stream().anyMatch(key -> key.fieldId() == column.fieldId())
              ? keyMode(column)
              : config.columnMode(column.name());
      ParquetSchema.Leaf leaf = file.schema().find(column);
      if (mode instanceof MetricsModes.None) {
        continue;
      }
      if (leaf != null) {
        add(metrics, column, leaf, file.columns().get(leaf.index()), mode);
      } else if (readsAsNullWhenAbsent(column)) {
        metrics.valueCounts().put(column.fieldId(), file.rows());
        metrics.nullValueCounts().put(column.fieldId(), file.rows());
      }
    }
    return metrics;
  }

  private void add(
      Metrics metrics,
      Column column,
      ParquetSchema.Leaf leaf,
      WrittenFile.ColumnSummary summary,
      MetricsMode mode) {
    int id = column.fieldId();
    metrics.columnSizes().put(id, summary.bytes());
    if (column.repeated()) {
      // Parquet's counts include empty lists, which readers would take for null elements.
      return;
    }
    metrics.valueCounts().put(id, summary.values());
    metrics.nullValueCounts().put(id, summary.nulls());
    if (column.type().order().isFloating()) {
      metrics.nanValueCounts().put(id, summary.nans());
    }
    ByteBuffer min = summary.min();
    ByteBuffer max = summary.max();
    if (min != null && max != null && boundLength(mode) > 0 && column.isOrderable()) {
      Type type = columns.typeOf(column);
      BoundFormat.Ends ends =
          BoundFormat.keep(
              type,
              BoundFormat.write(type, leaf, min),
              BoundFormat.write(type, leaf, max),
              boundLength(mode));
      metrics.lowerBounds().compute(id, (key, none) -> ends.lower());
      metrics.upperBounds().compute(id, (key, none) -> ends.upper());
    }
  }

  /** Otherwise a reader fills the column from the partition, or from its or a parent's default. */
  private boolean readsAsNullWhenAbsent(Column column) {
    return column.isOrderable()
        && metadata.formatVersion() < 3
        && metadata.specs().stream()
            .allMatch(spec -> spec.getFieldsBySourceId(column.fieldId()).isEmpty());
  }

  /** The bounds that a later scan finds for a key with these exact bounds. */
  Bounds recorded(Column key, Bounds exact) {
    MetricsMode mode = keyMode(key);
    if (mode instanceof MetricsModes.None) {
      return UNKNOWN;
    }
    if (!(exact instanceof Bounds.Range range)) {
      return exact;
    }
    if (boundLength(mode) == 0) {
      return UNKNOWN;
    }
    if (key.type().order() != KeyOrder.BYTES) {
      return exact;
    }
    BoundFormat.Ends ends =
        BoundFormat.keep(
            columns.typeOf(key),
            ByteBuffer.wrap(range.min().bytes()),
            ByteBuffer.wrap(range.max().bytes()),
            boundLength(mode));
    return Bounds.of(value(ends.lower()), value(ends.upper()));
  }

  private static @Nullable Value value(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : Value.of(ByteBuffers.toByteArray(bytes));
  }

  List<String> notes(Column key) {
    List<String> notes = new ArrayList<>();
    MetricsMode mode = keyMode(key);
    Type.TypeID type = columns.typeOf(key).typeId();
    String setting =
        modeProperty(key)
            + " gives "
            + key.name()
            + " the metrics mode "
            + mode
            + ", so manifests ";
    String remedy = " Set " + columnProperty(key) + " to full.";
    if (boundLength(mode) == 0) {
      notes.add(setting + "keep no bounds for it and engines open every file." + remedy);
    } else if (modeProperty(key) != null
        && mode instanceof MetricsModes.Truncate
        && (type == Type.TypeID.STRING || type == Type.TypeID.BINARY)) {
      notes.add(
          setting
              + "cannot tell apart values that share their first "
              + boundLength(mode)
              + (type == Type.TypeID.STRING ? " characters." : " bytes.")
              + remedy);
    } else if (type == Type.TypeID.UUID) {
      notes.add(
          "Iceberg readers disagree on the order of UUIDs, so a file whose "
              + key.name()
              + " lies on both sides of 80000000-0000-0000-0000-000000000000 gets no bounds for it and is always opened.");
    }
    if (wasShortDecimal(key)) {
      notes.add(
          key.name()
              + " was widened past 18 digits, and Inlay cannot order the files from before that by it. Rewrite them once with an Iceberg writer.");
    }
    return notes;
  }

  private boolean wasShortDecimal(Column key) {
    return key.type().order() == KeyOrder.LONG_DECIMAL
        && metadata.schemas().stream()
            .flatMap(schema -> Stream.ofNullable(new Columns(schema).find(key.fieldId())))
            .anyMatch(earlier -> earlier.type().order() == KeyOrder.SHORT_DECIMAL);
  }

  private MetricsMode keyMode(Column key) {
    return modeProperty(key) == null ? KEY_MODE : config.columnMode(key.name());
  }

  /** The property by which the user set this column's mode, if any. */
  private @Nullable String modeProperty(Column column) {
    return Stream.of(columnProperty(column), TableProperties.DEFAULT_WRITE_METRICS_MODE)
        .filter(metadata.properties()::containsKey)
        .findFirst()
        .orElse(null);
  }

  private static String columnProperty(Column column) {
    return TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.name();
  }

  private static int boundLength(MetricsMode mode) {
    if (mode instanceof MetricsModes.Truncate truncate) {
      return truncate.length();
    }
    return mode instanceof MetricsModes.Full ? Integer.MAX_VALUE : 0;
  }
}
