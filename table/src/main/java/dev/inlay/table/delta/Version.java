package dev.inlay.table.delta;

import dev.inlay.table.InlayException;
import io.delta.kernel.internal.SnapshotImpl;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The protocol, schema and properties of one version of a table. */
final class Version {
  private static final String MAPPING = "delta.columnMapping.mode";

  private final SnapshotImpl snapshot;
  private final Map<String, String> properties;
  private final Columns columns;

  Version(SnapshotImpl snapshot) {
    this.snapshot = snapshot;
    this.properties = snapshot.getTableProperties();
    this.columns =
        new Columns(
            snapshot.getSchema(), snapshot.getPartitionColumnNames(), !mapping().equals("none"));
  }

  SnapshotImpl snapshot() {
    return snapshot;
  }

  long number() {
    return snapshot.getVersion();
  }

  String tableId() {
    return snapshot.getMetadata().getId();
  }

  Columns columns() {
    return columns;
  }

  /** The features that the protocol names. One below writer version 7 names none. */
  Set<String> features() {
    Set<String> features = new TreeSet<>(snapshot.getProtocol().getWriterFeatures());
    features.addAll(snapshot.getProtocol().getReaderFeatures());
    return features;
  }

  int writerVersion() {
    return snapshot.getProtocol().getMinWriterVersion();
  }

  @Nullable String property(String name) {
    return properties.get(name);
  }

  /** Refuses a value that the parser rejects. */
  <T> T property(String name, Function<String, T> parser, T otherwise) {
    String text = property(name);
    try {
      return text == null ? otherwise : parser.apply(text.strip());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw InlayException.refused(
          "The table property "
              + name
              + " has the value '"
              + text
              + "', which Inlay cannot use. Correct it or unset it.");
    }
  }

  boolean isOn(String property) {
    return property(property, Boolean::parseBoolean, false);
  }

  /**
   * {@code none}, {@code name} or {@code id}. The property counts only if the protocol allows it.
   */
  String mapping() {
    return snapshot.getProtocol().getMinReaderVersion() == 2 || features().contains("columnMapping")
        ? property(MAPPING, mode -> mode.toLowerCase(Locale.ROOT), "none")
        : "none";
  }

  /** Spark and Kernel then read by physical names, though the protocol says to ignore them. */
  boolean mapsWithoutFeature() {
    return mapping().equals("none")
        && !property(MAPPING, "none"::equalsIgnoreCase, true)
        && snapshot.getMetadata().getSchemaString().contains("delta.columnMapping.physicalName");
  }

  boolean hasCommitTimestamps() {
    return isOn("delta.enableInCommitTimestamps");
  }

  boolean assignsRowIds() {
    return features().contains("rowTracking") && !isOn("delta.rowTrackingSuspended");
  }

  /** The hidden columns that keep a moved row's id and commit version; empty if not tracked. */
  List<String> rowTrackingColumns() {
    return assignsRowIds() && isOn("delta.enableRowTracking")
        ? Stream.of("materializedRowIdColumnName", "materializedRowCommitVersionColumnName")
            .flatMap(name -> Stream.ofNullable(property("delta.rowTracking." + name)))
            .toList()
        : List.of();
  }

  /** Why files that were written for this version do not suit a later one; null if they do. */
  @Nullable String changeIn(Version later) {
    if (!tableId().equals(later.tableId()) || later.number() < number()) {
      return "another writer replaced the table";
    } else if (!later.features().containsAll(features())
        || later.writerVersion() < writerVersion()
        || !later.rowTrackingColumns().equals(rowTrackingColumns())
        || !Refusals.ofProtocol(later).isEmpty()) {
      return "another writer changed the table's features";
    }
    int lastId = property("delta.columnMapping.maxColumnId", Integer::valueOf, 0);
    return later.mapping().equals(mapping()) && columns.areExtendedBy(later.columns, lastId)
        ? null
        : "another writer changed the table's columns";
  }
}
