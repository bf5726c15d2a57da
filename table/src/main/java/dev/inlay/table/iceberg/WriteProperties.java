package dev.inlay.table.iceberg;

import dev.inlay.table.ChunkSettings;
import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.WriteSettings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Reads {@link WriteSettings} from a table's properties. */
final class WriteProperties {
  private WriteProperties() {}

  static WriteSettings of(TableMetadata metadata) {
    Map<String, String> properties = metadata.properties();
    return new WriteSettings(
        Objects.requireNonNullElse(
            parse(properties, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, WriteProperties::bytes),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT),
        parse(properties, TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, WriteProperties::bytes),
        parse(
            properties,
            TableProperties.PARQUET_COMPRESSION,
            name -> CompressionCodec.valueOf(name.toUpperCase(Locale.ROOT))),
        parse(properties, TableProperties.PARQUET_COMPRESSION_LEVEL, Integer::valueOf),
        bloomFilterColumns(metadata),
        // Iceberg's vectorized Spark reader fails on them in versions that are still widely used.
        false,
        chunks(metadata));
  }

  /** Reads every column's settings at once, so that a wrong one is refused before any work. */
  private static ChunkSettings.ByColumn chunks(TableMetadata metadata) {
    Map<Integer, ChunkSettings> byId = new HashMap<>();
    metadata
        .schema()
        .idToName()
        .forEach((id, name) -> byId.put(id, chunks(metadata.properties(), name)));
    ChunkSettings others = chunks(metadata.properties(), "");
    byId.values().removeIf(others::equals);
    return new ChunkSettings.ByColumn(others, byId);
  }

  private static ChunkSettings chunks(Map<String, String> properties, String column) {
    ChunkSettings usual = ChunkSettings.DEFAULT;
    return new ChunkSettings(
        Objects.requireNonNullElse(
            parse(properties, TableProperties.PARQUET_PAGE_SIZE_BYTES, WriteProperties::count),
            usual.pageBytes()),
        Objects.requireNonNullElse(
            parse(properties, TableProperties.PARQUET_PAGE_ROW_LIMIT, WriteProperties::count),
            usual.pageRows()),
        PropertyUtil.propertyAsBoolean(
                properties, "write.parquet.dict-encoding-enabled.column." + column, true)
            ? parse(properties, TableProperties.PARQUET_DICT_SIZE_BYTES, WriteProperties::count)
            : Integer.valueOf(0),
        Objects.requireNonNullElse(
            parse(
                properties,
                TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + column,
                WriteProperties::probability),
            usual.bloomFalsePositives()),
        Objects.requireNonNullElse(
            parse(
                properties, TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES, WriteProperties::count),
            usual.bloomBytes()),
        PropertyUtil.propertyAsBoolean(
            properties, TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + column, true));
  }

  private static int count(String text) {
    return (int) Math.min(1 << 30, bytes(text));
  }

  private static double probability(String text) {
    double probability = Double.parseDouble(text);
    if (!(probability > 0 && probability < 1)) {
      throw new IllegalArgumentException();
    }
    return probability;
  }

  private static Set<Column> bloomFilterColumns(TableMetadata metadata) {
    Columns columns = new Columns(metadata.schema());
    return PropertyUtil.propertiesWithPrefix(
            metadata.properties(), TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX)
        .entrySet()
        .stream()
        .filter(property -> Boolean.parseBoolean(property.getValue()))
        .flatMap(property -> Stream.ofNullable(metadata.schema().findField(property.getKey())))
        .flatMap(field -> Stream.ofNullable(columns.find(field.fieldId())))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static long bytes(String text) {
    long bytes = Long.parseLong(text);
    if (bytes <= 0) {
      throw new IllegalArgumentException();
    }
    return bytes;
  }

  private static <T> @Nullable T parse(
      Map<String, String> properties, String name, Function<String, T> parser) {
    String text = properties.get(name);
    try {
      return text == null ? null : parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw InlayException.refused(
          "The table property "
              + name
              + " has the invalid value '"
              + text
              + "'. Correct it or unset it.");
    }
  }
}
