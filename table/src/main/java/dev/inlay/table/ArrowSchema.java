package dev.inlay.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow schema that Arrow's writers put in a footer: a FlatBuffers message in Base64. This
 * reads enough of it to compare its fields, and edits its metadata without touching them.
 */
final class ArrowSchema {
  private static final int CONTINUATION = -1;
  private static final int SCHEMA_MESSAGE = 1;

  /**
   * The members of each table of Arrow's {@code Type} union, by type number: a digit is a scalar of
   * that many bytes, {@code s} a string and {@code v} a vector of ints.
   */
  private static final List<String> TYPE_MEMBERS =
      List.of(
          "", "", "41", "2", "", "", "", "444", "2", "24", "2s", "2", "", "", "2v", "4", "4", "1",
          "2", "", "", "", "", "", "", "", "");

  private final ByteBuffer buffer;
  private final int root;
  private final int schema;
  private final StringBuilder fields = new StringBuilder();
  private final List<String> orderedDictionaries = new ArrayList<>();
  private final List<Integer> narrowIndexes = new ArrayList<>();
  private final Map<String, String> metadata;

  private ArrowSchema(String encoded) {
    buffer = ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
    root = buffer.getInt(0) == CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES;
    int message = follow(root);
    require(byteOf(message, 1) == SCHEMA_MESSAGE);
    schema = follow(member(message, 2));
    describe(schema, "2---");
    tables(schema, 1).forEach(field -> describeField(field, 0));
    metadata = pairs(schema, 2);
  }

  /** Null if it is damaged, or uses parts of the format that are newer than this class. */
  static @Nullable ArrowSchema parse(String encoded) {
    try {
      return new ArrowSchema(encoded);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return null;
    }
  }

  /** Equal for equal fields, wherever they lie in the message. */
  String fields() {
    return fields.toString();
  }

  Map<String, String> metadata() {
    return metadata;
  }

  List<String> orderedDictionaries() {
    return orderedDictionaries;
  }

  /**
   * This schema with only those of its metadata keys that are given, at the given values. Offsets
   * may point anywhere forward, so new values are appended and nothing moves.
   *
   * <p>Dictionary indexes are widened to 32 bits: merged files may hold more categories than each
   * input did, and pyarrow cannot read a column whose categories overflow its index.
   */
  String encodeWith(Map<String, String> wanted) {
    int room = wanted.values().stream().mapToInt(value -> 3 * value.length() + 16).sum();
    ByteBuffer out = ByteBuffer.allocate(buffer.limit() + room + 8).order(ByteOrder.LITTLE_ENDIAN);
    out.put(buffer.array());
    narrowIndexes.forEach(width -> out.putInt(width, Integer.SIZE));
    if (!metadata.isEmpty() && !metadata.equals(wanted)) {
      replaceMetadata(out, wanted);
    }
    return Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), out.position()));
  }

  private void replaceMetadata(ByteBuffer out, Map<String, String> wanted) {
    int vector = follow(member(schema, 2));
    int count = 0;
    for (int pair : tables(schema, 2)) {
      String value = wanted.get(string(pair, 0));
      int slot = member(pair, 1);
      if (value != null && slot != 0 && !value.equals(string(pair, 1))) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        align(out);
        out.putInt(slot, out.position() - slot).putInt(bytes.length).put(bytes).put((byte) 0);
      }
      if (value != null) {
        int element = vector + Integer.BYTES * ++count;
        out.putInt(element, pair - element);
      }
    }
    align(out);
    out.putInt(vector, count).putInt(root - Integer.BYTES, out.position() - root);
  }

  private static void align(ByteBuffer out) {
    out.position((out.position() + 7) & ~7);
  }

  private void describeField(int field, int depth) {
    // Tables may be shared, so a small damaged message could describe an endless schema.
    require(depth < ParquetSchema.MAX_DEPTH && fields.length() < 64L * buffer.limit());
    describe(field, "s11----");
    describe(follow(member(field, 3)), TYPE_MEMBERS.get(byteOf(field, 2)));
    Map<String, String> annotations = new TreeMap<>(pairs(field, 6));
    annotations.forEach((key, value) -> append(key).append(value));
    if (member(field, 4) != 0) {
      int dictionary = follow(member(field, 4));
      describe(dictionary, "--12");
      if (member(dictionary, 1) != 0) {
        describeIndex(follow(member(dictionary, 1)));
      }
      // Polars lists an enum's categories in the field's metadata, which a rewrite keeps.
      if (byteOf(dictionary, 2) != 0
          && annotations.keySet().stream().noneMatch(key -> key.startsWith("_PL_ENUM"))) {
        orderedDictionaries.add(string(field, 0));
      }
    }
    fields.append('(');
    tables(field, 5).forEach(child -> describeField(child, depth + 1));
    fields.append(')');
  }

  /** An index that {@link #encodeWith} widens counts as wide, so that its output merges again. */
  private void describeIndex(int type) {
    describe(type, "-1");
    int width = member(type, 0);
    require(width != 0);
    fields.append(Math.max(buffer.getInt(width), Integer.SIZE));
    if (buffer.getInt(width) < Integer.SIZE) {
      narrowIndexes.add(width);
    }
  }

  /** Appends a table's members, spelled as in {@link #TYPE_MEMBERS}; a dash skips one. */
  private void describe(int table, String members) {
    require(memberCount(table) <= members.length());
    fields.append('{');
    for (int index = 0; index < members.length(); index++) {
      char kind = members.charAt(index);
      int at = member(table, index);
      if (at == 0 || kind == '-') {
        fields.append('-');
      } else if (kind == 's') {
        append(string(table, index));
      } else if (kind == 'v') {
        int length = Integer.BYTES * buffer.getInt(follow(at));
        append(text(follow(at) + Integer.BYTES, length));
      } else {
        append(text(at, kind - '0'));
      }
    }
  }

  private ArrowSchema append(String text) {
    fields.append(text.length()).append(':').append(text);
    return this;
  }

  private Map<String, String> pairs(int table, int index) {
    Map<String, String> pairs = new LinkedHashMap<>();
    tables(table, index).forEach(pair -> pairs.put(string(pair, 0), string(pair, 1)));
    return pairs;
  }

  private List<Integer> tables(int table, int index) {
    List<Integer> tables = new ArrayList<>();
    if (member(table, index) != 0) {
      int vector = follow(member(table, index));
      for (int element = 1; element <= buffer.getInt(vector); element++) {
        tables.add(follow(vector + Integer.BYTES * element));
      }
    }
    return tables;
  }

  private String string(int table, int index) {
    if (member(table, index) == 0) {
      return "";
    }
    int at = follow(member(table, index));
    return new String(
        buffer.array(), at + Integer.BYTES, buffer.getInt(at), StandardCharsets.UTF_8);
  }

  private String text(int at, int length) {
    return new String(buffer.array(), at, length, StandardCharsets.ISO_8859_1);
  }

  private int byteOf(int table, int index) {
    return member(table, index) == 0 ? 0 : buffer.get(member(table, index));
  }

  /** Where a table's member lies, or 0 if it is absent. */
  private int member(int table, int index) {
    int offset = index < memberCount(table) ? buffer.getChar(vtable(table) + 4 + 2 * index) : 0;
    return offset == 0 ? 0 : table + offset;
  }

  private int memberCount(int table) {
    return (buffer.getChar(vtable(table)) - 4) / 2;
  }

  private int vtable(int table) {
    return table - buffer.getInt(table);
  }

  private int follow(int at) {
    require(at > 0 && buffer.getInt(at) > 0);
    return at + buffer.getInt(at);
  }

  private static void require(boolean understood) {
    if (!understood) {
      throw new IllegalArgumentException("not an Arrow schema of a known version");
    }
  }
}
