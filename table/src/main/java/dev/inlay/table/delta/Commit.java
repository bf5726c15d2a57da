package dev.inlay.table.delta;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one entry of the log did.
 *
 * @param info its {@code commitInfo}, which may be a missing node
 * @param files the locations that it adds or removes
 * @param redefines whether it has a new protocol or new metadata
 * @param lastRowId the highest row id that it records, or -1
 */
record Commit(JsonNode info, Set<String> files, boolean redefines, long lastRowId) {
  static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  static final String ROW_TRACKING = "delta.rowTracking";
  static final String LAST_ROW_ID = "rowIdHighWaterMark";

  static Commit read(InputStream in, String root) throws IOException {
    JsonNode info = MissingNode.getInstance();
    Set<String> files = new HashSet<>();
    boolean redefines = false;
    long lastRowId = -1;
    MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(in);
    while (actions.hasNextValue()) {
      JsonNode action = actions.nextValue();
      for (String kind : List.of("add", "remove")) {
        if (action.hasNonNull(kind)) {
          files.add(LogFile.location(root, action.get(kind).path("path").asText()));
        }
      }
      info = action.hasNonNull("commitInfo") ? action.get("commitInfo") : info;
      redefines |= action.hasNonNull("protocol") || action.hasNonNull("metaData");
      JsonNode domain = action.path("domainMetadata");
      if (domain.path("domain").asText().equals(ROW_TRACKING)) {
        lastRowId = lastRowId(domain.path("configuration").asText());
      }
    }
    return new Commit(info, files, redefines, lastRowId);
  }

  static long lastRowId(String configuration) throws IOException {
    return JSON.readTree(configuration).path(LAST_ROW_ID).asLong(-1);
  }

  /** The in-commit timestamp, or 0. */
  long timestamp() {
    return info.path("inCommitTimestamp").asLong();
  }

  @Nullable String tag(String name) {
    return info.path("tags").path(name).textValue();
  }
}
