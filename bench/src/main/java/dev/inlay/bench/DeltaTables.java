package dev.inlay.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Writes the first commit of a Delta table, and replays a log, so that neither needs Spark. */
final class DeltaTables {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int INDEXED_COLUMNS = 32;

  private DeltaTables() {}

  static void create(Source source, Path table) throws IOException {
    List<String> actions = new ArrayList<>();
    actions.add(json(Map.of("protocol", Map.of("minReaderVersion", 1, "minWriterVersion", 2))));
    Map<String, Object> metadata =
        Map.of(
            "id", UUID.randomUUID(),
            "format", Map.of("provider", "parquet", "options", Map.of()),
            "schemaString", json(type(source.schema().asStruct())),
            "partitionColumns", source.partitioned() ? List.of(Source.PARTITION) : List.of(),
            "configuration", Map.of());
    actions.add(json(Map.of("metaData", metadata)));
    for (Path file : source.linkInto(table)) {
      String shard =
          table.relativize(file).getName(0).toString().replace(Source.PARTITION + "=", "");
      Map<String, Object> add =
          Map.of(
              "path", table.relativize(file).toString(),
              "partitionValues", source.partitioned() ? Map.of(Source.PARTITION, shard) : Map.of(),
              "size", Files.size(file),
              "modificationTime", Files.getLastModifiedTime(file).toMillis(),
              "dataChange", true,
              "stats", statistics(source, IcebergTables.metrics(file)));
      actions.add(json(Map.of("add", add)));
    }
    Files.createDirectory(table.resolve("_delta_log"));
    Files.write(commit(table, 0), actions);
  }

  static List<Path> dataFiles(Path table) throws IOException {
    Set<Path> files = new TreeSet<>();
    for (int version = 0; Files.exists(commit(table, version)); version++) {
      for (String line : Files.readAllLines(commit(table, version))) {
        JsonNode action = JSON.readTree(line);
        if (action.has("add")) {
          files.add(file(table, action.get("add")));
        } else if (action.has("remove")) {
          files.remove(file(table, action.get("remove")));
        }
      }
    }
    return List.copyOf(files);
  }

  private static Path file(Path table, JsonNode action) {
    return table.resolve(URI.create(action.get("path").asText()).getPath());
  }

  private static Path commit(Path table, int version) {
    return table.resolve("_delta_log/%020d.json".formatted(version));
  }

  private static Object type(Type type) {
    return switch (type.typeId()) {
      case STRUCT ->
          Map.of(
              "type",
              "struct",
              "fields",
              type.asStructType().fields().stream().map(DeltaTables::field).toList());
      case LIST ->
          Map.of(
              "type",
              "array",
              "elementType",
              type(type.asListType().elementType()),
              "containsNull",
              true);
      case MAP ->
          Map.of(
              "type",
              "map",
              "keyType",
              type(type.asMapType().keyType()),
              "valueType",
              type(type.asMapType().valueType()),
              "valueContainsNull",
              true);
      case INTEGER -> "integer";
      case TIMESTAMP -> "timestamp";
      default -> type.toString().replace(" ", "");
    };
  }

  private static Object field(NestedField field) {
    return Map.of(
        "name", field.name(), "type", type(field.type()), "nullable", true, "metadata", Map.of());
  }

  private static String statistics(Source source, Metrics metrics) throws IOException {
    return json(
        Map.of(
            "numRecords", requireNonNull(metrics.recordCount()),
            "minValues", byColumn(source, field -> bound(field, metrics.lowerBounds())),
            "maxValues", byColumn(source, field -> bound(field, metrics.upperBounds())),
            "nullCount",
                byColumn(source, field -> metrics.nullValueCounts().get(field.fieldId()))));
  }

  private static Map<String, Object> byColumn(
      Source source, Function<NestedField, @Nullable Object> statistic) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (NestedField field : source.schema().columns().stream().limit(INDEXED_COLUMNS).toList()) {
      Object value = statistic.apply(field);
      if (value != null && !field.name().equals(Source.PARTITION)) {
        values.put(field.name(), value);
      }
    }
    return values;
  }

  private static @Nullable Object bound(NestedField field, Map<Integer, ByteBuffer> bounds) {
    Object value = Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId()));
    if (value == null) {
      return null;
    }
    return switch (field.type().typeId()) {
      case BOOLEAN -> null;
      case DATE -> DateTimeUtil.daysToIsoDate((Integer) value);
      case TIMESTAMP -> DateTimeUtil.microsToIsoTimestamptz((Long) value);
      case STRING -> value.toString();
      default -> value;
    };
  }

  private static String json(Object value) throws IOException {
    return JSON.writeValueAsString(value);
  }
}
