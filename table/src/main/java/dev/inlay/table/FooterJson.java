package dev.inlay.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The footer documents of pandas and GeoParquet, which mix a schema with facts about one file's
 * rows. Apart from {@link FooterKeys} so that other tables do not load Jackson.
 */
final class FooterJson {
  static final String PANDAS = "pandas";
  static final String GEO = "geo";

  private static final String TYPES = "geometry_types";
  private static final String TYPE_BEFORE_VERSION_1 = "geometry_type";

  /** Python writes NaN and Infinity bare. */
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
          .build();

  private FooterJson() {}

  /** The document without what may differ between files that merge. */
  static String meaning(String key, String text) {
    ObjectNode document = parse(key, text);
    if (document == null) {
      return text;
    }
    document.remove(List.of("creator", "pandas_version"));
    for (JsonNode column : document.path("columns")) {
      if (key.equals(GEO) && column instanceof ObjectNode geometry) {
        geometry.remove(List.of(TYPES, TYPE_BEFORE_VERSION_1));
      } else if (column.path("metadata") instanceof ObjectNode metadata
          && metadata.remove("num_categories") != null) {
        ((ObjectNode) column).remove("numpy_type"); // The width of the codes follows their count.
      }
    }
    return print(document, true);
  }

  /** A document that is true of any part of the rows of files that share a meaning. */
  static String merge(String key, List<String> texts) {
    List<ObjectNode> documents =
        texts.stream().map(text -> parse(key, text)).filter(Objects::nonNull).toList();
    if (documents.isEmpty()) {
      return texts.get(0);
    }
    ObjectNode merged = documents.get(0);
    for (Map.Entry<String, JsonNode> column : merged.path("columns").properties()) {
      if (key.equals(GEO) && column.getValue() instanceof ObjectNode geometry) {
        mergeTypes(
            geometry,
            documents.stream().map(d -> d.path("columns").path(column.getKey())).toList());
      }
    }
    return print(merged, false);
  }

  /** The list must be exact, so only a sole type survives. An empty list means "not known". */
  private static void mergeTypes(ObjectNode merged, List<JsonNode> inputs) {
    for (String field : List.of(TYPES, TYPE_BEFORE_VERSION_1)) {
      JsonNode types = merged.path(field);
      if (types.size() > 1 || inputs.stream().anyMatch(in -> !in.path(field).equals(types))) {
        merged.set(field, field.equals(TYPES) ? merged.arrayNode() : merged.textNode("Unknown"));
      }
    }
  }

  /** Parses, and drops range indexes and bounding boxes. Null if the text is no JSON object. */
  private static @Nullable ObjectNode parse(String key, String text) {
    try {
      if (!(JSON.readTree(text) instanceof ObjectNode document)) {
        return null;
      }
      if (key.equals(PANDAS) && document.path("index_columns") instanceof ArrayNode indexes) {
        indexes.removeIf(index -> index.path("kind").asText().equals("range"));
      }
      for (JsonNode column : document.path("columns")) {
        if (key.equals(GEO) && column instanceof ObjectNode geometry) {
          geometry.remove("bbox");
        }
      }
      return document;
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private static String print(ObjectNode document, boolean sorted) {
    try {
      return (sorted ? JSON.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED) : JSON.writer())
          .writeValueAsString(document);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
