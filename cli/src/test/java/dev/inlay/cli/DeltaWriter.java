package dev.inlay.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Another writer and a reader of a Delta table, straight from the protocol: DuckDB makes and reads
 * the files, and the log has no checkpoints.
 */
public final class DeltaWriter {
  /** The fields of {@link Folders#SCATTERED}. */
  public static final String SCATTERED = "id long, a integer, b integer";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int VECTOR_MAGIC = 1681511377;

  public final Path root;
  private final ObjectNode metadata = JSON.createObjectNode();
  private final Map<JsonNode, int[]> vectors = new HashMap<>();
  private int rows;

  /** Starts a table with fields such as {@code a integer, b string}. Its log is still empty. */
  public DeltaWriter(Path root, String fields) throws IOException {
    this.root = Files.createDirectories(root.resolve("_delta_log")).getParent().toRealPath();
    metadata.put("id", UUID.randomUUID().toString()).put("createdTime", 0);
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.putArray("partitionColumns");
    metadata.putObject("configuration");
    fields(fields);
  }

  /** A field may go on with its physical name and its id. */
  public DeltaWriter fields(String fields) {
    ObjectNode schema = JSON.createObjectNode().put("type", "struct");
    for (String field : fields.split(", ", -1)) {
      String[] words = field.split(" ", -1);
      ObjectNode mapping =
          schema
              .withArrayProperty("fields")
              .addObject()
              .put("name", words[0])
              .put("type", words[1])
              .put("nullable", true)
              .putObject("metadata");
      if (words.length > 2) {
        mapping
            .put("delta.columnMapping.physicalName", words[2])
            .put("delta.columnMapping.id", Integer.parseInt(words[3]));
      }
    }
    metadata.put("schemaString", schema.toString());
    return this;
  }

  public DeltaWriter property(String name, Object value) {
    metadata.withObjectProperty("configuration").put(name, value.toString());
    return this;
  }

  public DeltaWriter partitionedBy(String column) {
    metadata.withArrayProperty("partitionColumns").add(column);
    return this;
  }

  /**
   * Commits the metadata, and a protocol with deletion vectors, column mapping and these features.
   */
  public DeltaWriter define(String... features) {
    ObjectNode protocol =
        JSON.createObjectNode().put("minReaderVersion", 3).put("minWriterVersion", 7);
    ArrayNode readers =
        protocol.putArray("readerFeatures").add("deletionVectors").add("columnMapping");
    ArrayNode writers = protocol.putArray("writerFeatures").addAll(readers);
    for (String feature : features) {
      writers.add(feature);
      if (feature.matches("catalogManaged|.*Reader.*")) {
        readers.add(feature);
      }
    }
    commit(action("protocol", protocol), action("metaData", metadata));
    return this;
  }

  public DeltaWriter append(int count, String columns) {
    return append(count, columns, "", Map.of());
  }

  /** Commits one file without bounds, whose columns are expressions of the row number {@code i}. */
  public DeltaWriter append(
      int count, String columns, String folder, Map<String, String> partition) {
    String name = "old-" + rows + ".parquet";
    Path file = root.resolve(folder).resolve(name);
    file.getParent().toFile().mkdirs();
    query(
        "COPY (SELECT "
            + columns
            + " FROM range("
            + rows
            + ", "
            + (rows + count)
            + ") t(i)) TO "
            + Folders.literal(file));
    rows += count;
    ObjectNode add =
        JSON.createObjectNode()
            .put("path", root.toUri().relativize(file.toUri()).toString())
            .put("size", file.toFile().length())
            .put("modificationTime", System.currentTimeMillis())
            .put("dataChange", true)
            .put("stats", "{\"numRecords\":" + count + "}");
    partition.forEach(add.putObject("partitionValues")::put);
    commit(action("add", add));
    return this;
  }

  /** Gives a live file a deletion vector, which lies in the log itself. */
  public void delete(JsonNode file, int... positions) {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(positions);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(VECTOR_MAGIC).putLong(1).putInt(0));
    ObjectNode add = file.deepCopy();
    ObjectNode vector =
        add.put("dataChange", true)
            .putObject("deletionVector")
            .put("storageType", "i")
            .put("pathOrInlineDv", Base85Codec.encodeBytes(bytes.array()))
            .put("sizeInBytes", bytes.capacity())
            .put("cardinality", positions.length);
    vectors.put(vector, positions);
    commit(action("remove", file), action("add", add));
  }

  public static ObjectNode action(String kind, JsonNode content) {
    return JSON.createObjectNode().set(kind, content);
  }

  public void commit(JsonNode... actions) {
    try {
      Files.write(
          entry(version() + 1),
          Stream.of(actions).map(JsonNode::toString).toList(),
          StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path entry(long version) {
    return root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", version));
  }

  public long version() {
    return LongStream.iterate(0, next -> next + 1)
            .takeWhile(next -> Files.exists(entry(next)))
            .count()
        - 1;
  }

  public List<JsonNode> actions(long version, String kind) {
    try {
      List<JsonNode> actions =
          JSON.readerFor(JsonNode.class)
              .<JsonNode>readValues(Files.readAllBytes(entry(version)))
              .readAll();
      return actions.stream().flatMap(action -> Stream.ofNullable(action.get(kind))).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The live files. As in the protocol, a remove with another vector removes nothing. */
  public List<JsonNode> files() {
    Map<List<JsonNode>, JsonNode> live = new LinkedHashMap<>();
    Function<JsonNode, List<JsonNode>> key =
        file -> List.of(file.get("path"), file.path("deletionVector"));
    for (long version = 0, last = version(); version <= last; version++) {
      actions(version, "remove").forEach(file -> live.remove(key.apply(file)));
      actions(version, "add").forEach(file -> live.put(key.apply(file), file));
    }
    return List.copyOf(live.values());
  }

  public Path path(JsonNode file) {
    return Path.of(root.toUri().resolve(file.get("path").asText()));
  }

  public static JsonNode statistics(JsonNode file) {
    try {
      return JSON.readTree(file.get("stats").asText());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The count and a hash of the live rows, each with its partition values. */
  public String fingerprint() {
    String rows = "(" + rows() + ")";
    String texts =
        query(
            "SELECT string_agg('\"' || column_name || '\"::TEXT' ORDER BY column_name) FROM (DESCRIBE "
                + rows
                + ")");
    return query("SELECT count(*) || ' ' || sum(hash([" + texts + "])) FROM " + rows);
  }

  /** A query for the live rows. */
  public String rows() {
    List<String> parts = new ArrayList<>();
    for (JsonNode file : files()) {
      parts.add(
          "SELECT * EXCLUDE file_row_number, '"
              + file.get("partitionValues")
              + "' AS part FROM read_parquet("
              + Folders.literal(path(file))
              + ", file_row_number = true, hive_partitioning = false) WHERE NOT list_contains("
              + Arrays.toString(vectors.getOrDefault(file.path("deletionVector"), new int[] {-1}))
              + ", file_row_number)");
    }
    return String.join(" UNION ALL BY NAME ", parts);
  }

  /** The Parquet files in the table that no version lists. */
  public List<Path> strays() throws IOException {
    Set<Path> listed = new HashSet<>();
    LongStream.rangeClosed(0, version())
        .forEach(version -> actions(version, "add").forEach(file -> listed.add(path(file))));
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> file.toString().endsWith(".parquet") && !listed.contains(file))
          .toList();
    }
  }

  /** The first value of the answer, if there is one. */
  public static String query(String sql) {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      return result != null && result.next() ? result.getString(1) : null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
