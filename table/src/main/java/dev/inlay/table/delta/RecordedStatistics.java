package dev.inlay.table.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.inlay.table.Bounds;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One file's statistics as the log has them. */
record RecordedStatistics(JsonNode json) {
  private static final long MICROS_CUT_OFF = 999;

  /** As in engines, statistics that cannot be parsed count as none. */
  static RecordedStatistics parse(@Nullable String text) {
    try {
      return new RecordedStatistics(Commit.JSON.readTree(Objects.requireNonNullElse(text, "{}")));
    } catch (JsonProcessingException e) {
      return new RecordedStatistics(MissingNode.getInstance());
    }
  }

  /** Negative if unknown. */
  long rows() {
    return json.path("numRecords").asLong(-1);
  }

  ColumnStatistics of(Columns.Leaf leaf) {
    if (isAllNull(leaf)) {
      return ColumnStatistics.ALL_NULL;
    }
    Value max = value("maxValues", leaf);
    if (max != null && leaf.column().type().name().startsWith("timestamp")) {
      max = Value.of(max.number() + MICROS_CUT_OFF);
    }
    Bounds bounds = Bounds.of(value("minValues", leaf), max);
    JsonNode nulls = at("nullCount", leaf);
    return new ColumnStatistics(
        bounds,
        Presence.of(nulls.isIntegralNumber() ? nulls.asLong() : null),
        // The log counts no NaN, and engines trust any bounds that it has.
        bounds instanceof Bounds.Range ? Presence.NONE : Presence.UNKNOWN);
  }

  boolean hasNaNMaximum(Columns.Leaf leaf) {
    return at("maxValues", leaf).asText().equals("NaN");
  }

  /** Whether a timestamp column certainly has no value before 1901. Years sort as text. */
  boolean isModern(Columns.Leaf leaf) {
    return isAllNull(leaf) || at("minValues", leaf).asText("").compareTo("1901") >= 0;
  }

  private boolean isAllNull(Columns.Leaf leaf) {
    JsonNode nulls = at("nullCount", leaf);
    return nulls.isIntegralNumber() && nulls.asLong() == rows();
  }

  private JsonNode at(String kind, Columns.Leaf leaf) {
    JsonNode node = json.path(kind);
    for (String name : leaf.physical()) {
      node = node.path(name);
    }
    return node;
  }

  private @Nullable Value value(String kind, Columns.Leaf leaf) {
    JsonNode node = at(kind, leaf);
    return node.isValueNode() && !node.isNull() ? Scalars.value(leaf, node.asText()) : null;
  }
}
