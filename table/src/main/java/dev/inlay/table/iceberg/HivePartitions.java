package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Snapshot;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The values that a folder's {@code column=value} directories stand for. */
final class HivePartitions {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private final Map<String, Map<String, String>> textsByPartition = new HashMap<>();
  private final Map<String, Type> types = new LinkedHashMap<>();

  /** Columns that the files store themselves are left out: their stored values hold. */
  HivePartitions(Snapshot snapshot) {
    for (DataFile file : snapshot.files()) {
      textsByPartition.computeIfAbsent(
          file.partition(), partition -> texts(file, snapshot.partitionColumns()));
    }
    for (String column : snapshot.partitionColumns()) {
      if (snapshot.columns().stream()
          .noneMatch(stored -> stored.path().get(0).equalsIgnoreCase(column))) {
        List<String> texts =
            textsByPartition.keySet().stream()
                .flatMap(partition -> Stream.ofNullable(text(partition, column)))
                .toList();
        types.put(
            column,
            Stream.<Type>of(Types.LongType.get(), Types.DateType.get())
                .filter(
                    type ->
                        !texts.isEmpty() && texts.stream().allMatch(text -> isExactly(type, text)))
                .findFirst()
                .orElse(Types.StringType.get()));
      }
    }
  }

  private static Map<String, String> texts(DataFile file, List<String> columns) {
    if (!pairs(file.partition()).keySet().stream().allMatch(columns::contains)) {
      throw InlayException.refused(
          file.path()
              + " lies in a partition folder of a column that other files lack. Give all files the same partition columns first.");
    }
    return pairs(file.path().substring(0, file.path().lastIndexOf('/')));
  }

  private static Map<String, String> pairs(String directory) {
    Map<String, String> pairs = new HashMap<>();
    for (String name : directory.split("/", -1)) {
      int equals = name.indexOf('=');
      if (equals > 0) {
        pairs.put(unescape(name.substring(0, equals)), unescape(name.substring(equals + 1)));
      }
    }
    return pairs;
  }

  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  /** So that 007 stays text. */
  private static boolean isExactly(Type type, String text) {
    try {
      return (type instanceof Types.LongType
                  ? Long.toString(Long.parseLong(text))
                  : LocalDate.parse(text).toString())
              .equals(text)
          && (type instanceof Types.LongType || text.matches("\\d{4}-.*"));
    } catch (NumberFormatException | DateTimeParseException e) {
      return false;
    }
  }

  private @Nullable String text(String partition, String column) {
    String text = requireNonNull(textsByPartition.get(partition)).get(column);
    return NULL.equals(text) ? null : text;
  }

  Map<String, Type> types() {
    return types;
  }

  /** In Iceberg's internal form. */
  @Nullable Object value(String partition, String column) {
    String text = text(partition, column);
    Type type = types.get(column);
    if (text == null || type instanceof Types.StringType) {
      return text;
    }
    return type instanceof Types.LongType
        ? (Object) Long.valueOf(text)
        : (Object) Math.toIntExact(LocalDate.parse(text).toEpochDay());
  }

  /** A column is taken from the files or from the folder names, never from some of each. */
  void checkStored(DataFile file, ParquetSchema schema, List<String> partitionColumns) {
    for (String column : partitionColumns) {
      if (!types.containsKey(column)
          && schema.leaves().stream()
              .noneMatch(leaf -> leaf.path().get(0).equalsIgnoreCase(column))) {
        throw InlayException.refused(
            file.path()
                + " lacks the partition column "
                + column
                + ", which other files store. Write the files alike, with or without it.");
      }
    }
  }
}
