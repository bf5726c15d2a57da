package dev.inlay.table.iceberg;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One partition of one spec. */
record Partition(PartitionSpec spec, StructLike tuple) {
  /** No field's name starts so, since spaces are escaped. */
  private static final String OLD_SPEC = "spec ";

  /** The id of the spec behind a {@link #name}. */
  static int specOf(String name, int currentSpec) {
    return name.startsWith(OLD_SPEC)
        ? Integer.parseInt(name.substring(OLD_SPEC.length()).split("/", 2)[0])
        : currentSpec;
  }

  /**
   * Reads like the partition's folder, but tells null from the text "null", and names the spec
   * unless it is the current one.
   */
  String name(int currentSpec) {
    List<String> parts = new ArrayList<>();
    if (spec.specId() != currentSpec) {
      parts.add(OLD_SPEC + spec.specId());
    }
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      if (!field.transform().isVoid()) {
        Object value = tuple.get(i, Object.class);
        String text =
            escape(text(field.transform(), spec.partitionType().fields().get(i).type(), value));
        parts.add(
            escape(field.name())
                + "="
                + (value != null && text.equals("null") ? "\"null\"" : text));
      }
    }
    return String.join("/", parts);
  }

  @SuppressWarnings("unchecked") // The tuple holds this transform's results.
  private static <T> String text(Transform<?, T> transform, Type type, @Nullable Object value) {
    return transform.toHumanString(type, (T) value);
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  String newLocation(LocationProvider locations, String fileName) {
    return spec.isUnpartitioned()
        ? locations.newDataLocation(fileName)
        : locations.newDataLocation(spec, tuple, fileName);
  }
}
