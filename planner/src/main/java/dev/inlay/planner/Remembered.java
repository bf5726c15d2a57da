package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import dev.inlay.zorder.Strategy;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A layout as a table keeps it for later runs, written like a URL's query: {@code
 * version=1&strategy=zorder&fitted=false&key=3:customer}. It holds nothing of any query.
 *
 * @param keys a column's field id, where the format has them, outlives its name
 * @param targetFileBytes null if it was the table's own setting
 */
public record Remembered(
    List<Key> keys, Strategy strategy, @Nullable Long targetFileBytes, boolean fitted) {
  private static final String VERSION = "1";

  /** A column as it was called then. */
  public record Key(int fieldId, String name) {
    boolean is(Column column) {
      return fieldId == Column.BY_NAME ? name.equals(column.name()) : fieldId == column.fieldId();
    }
  }

  public static Remembered of(Goal goal, @Nullable Long targetFileBytes) {
    return new Remembered(
        goal.keys().stream().map(key -> new Key(key.fieldId(), key.name())).toList(),
        goal.strategy(),
        targetFileBytes,
        goal.fitted());
  }

  /** Empty if the text is damaged or from a later release. Unknown fields are ignored. */
  public static Optional<Remembered> parse(String text) {
    Map<String, String> fields = new HashMap<>();
    List<Key> keys = new ArrayList<>();
    try {
      for (String field : text.strip().split("&", -1)) {
        String[] pair = field.split("=", 2);
        if (pair[0].equals("key")) {
          String[] key = pair[1].split(":", 2);
          keys.add(
              new Key(Integer.parseInt(key[0]), URLDecoder.decode(key[1], StandardCharsets.UTF_8)));
        } else {
          fields.put(pair[0], pair[1]);
        }
      }
      String size = fields.get("target-file-size");
      Long bytes = size == null ? null : Long.valueOf(size);
      if (!VERSION.equals(fields.get("version"))
          || keys.isEmpty()
          || (bytes != null && bytes <= 0)) {
        return Optional.empty();
      }
      return Optional.of(
          new Remembered(
              keys,
              Strategy.valueOf(fields.getOrDefault("strategy", "").toUpperCase(Locale.ROOT)),
              bytes,
              "true".equals(fields.get("fitted"))));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  public String text() {
    return "version="
        + VERSION
        + "&strategy="
        + strategy.name().toLowerCase(Locale.ROOT)
        + (targetFileBytes == null ? "" : "&target-file-size=" + targetFileBytes)
        + "&fitted="
        + fitted
        + keys.stream()
            .map(
                key ->
                    "&key="
                        + key.fieldId
                        + ":"
                        + URLEncoder.encode(key.name, StandardCharsets.UTF_8))
            .collect(Collectors.joining());
  }

  public boolean isKey(Column column) {
    return keys.stream().anyMatch(key -> key.is(column));
  }

  /** The keys' names today. Throws REFUSED if one is gone. */
  public List<String> names(Snapshot snapshot) {
    return keys.stream()
        .map(
            key ->
                snapshot.columns().stream()
                    .filter(key::is)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            InlayException.refused(
                                "The table was last laid out by "
                                    + key.name
                                    + ", which it no longer has. Name the keys with --columns."))
                    .name())
        .toList();
  }
}
