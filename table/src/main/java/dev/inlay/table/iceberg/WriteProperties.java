package dev.inlay.table.iceberg;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.WriteSettings;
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
        false);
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
