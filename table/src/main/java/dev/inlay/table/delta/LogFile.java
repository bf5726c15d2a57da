package dev.inlay.table.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file as the log lists it, without its statistics.
 *
 * @param path the log's own spelling, a URI, which identifies the file together with its vector
 * @param partitionValues by physical column name
 */
record LogFile(
    String path,
    Map<String, @Nullable String> partitionValues,
    long bytes,
    long modified,
    @Nullable DeletionVectorDescriptor vector,
    @Nullable Long baseRowId,
    @Nullable Long rowCommitVersion,
    Map<String, @Nullable String> tags) {
  private static final Pattern ABSOLUTE = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*:)?/");

  static String location(String root, String path) {
    String decoded = URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
    return ABSOLUTE.matcher(path).lookingAt()
        ? decoded.replaceFirst("^file:(//(localhost)?(?=/))?", "")
        : root + "/" + decoded;
  }

  /** The part of the path before the name; empty unless that is a folder inside the table. */
  String folder() {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    return ABSOLUTE.matcher(path).lookingAt() || location("", folder).contains("/../")
        ? ""
        : folder;
  }

  LogFile withRowIds(long first, long version) {
    return new LogFile(path, partitionValues, bytes, modified, vector, first, version, tags);
  }

  /** An {@code add} action that changes no row. */
  ObjectNode add(@Nullable String statistics) {
    ObjectNode action = Commit.JSON.createObjectNode();
    ObjectNode add = describe(action.putObject("add")).put("modificationTime", modified);
    if (statistics != null) {
      add.put("stats", statistics);
    }
    return action;
  }

  /** A {@code remove} action that changes no row. */
  ObjectNode remove(long now) {
    ObjectNode action = Commit.JSON.createObjectNode();
    describe(action.putObject("remove"))
        .put("deletionTimestamp", now)
        .put("extendedFileMetadata", true);
    return action;
  }

  private ObjectNode describe(ObjectNode file) {
    file.put("path", path).put("size", bytes).put("dataChange", false);
    partitionValues.forEach(file.putObject("partitionValues")::put);
    if (!tags.isEmpty()) {
      tags.forEach(file.putObject("tags")::put);
    }
    if (vector != null) {
      ObjectNode descriptor =
          file.putObject("deletionVector")
              .put("storageType", vector.getStorageType())
              .put("pathOrInlineDv", vector.getPathOrInlineDv())
              .put("sizeInBytes", vector.getSizeInBytes())
              .put("cardinality", vector.getCardinality());
      vector.getOffset().ifPresent(offset -> descriptor.put("offset", offset));
    }
    if (baseRowId != null) {
      file.put("baseRowId", baseRowId);
    }
    if (rowCommitVersion != null) {
      file.put("defaultRowCommitVersion", rowCommitVersion);
    }
    return file;
  }
}
