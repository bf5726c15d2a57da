package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.FooterKeys;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Projection;
import dev.inlay.table.delta.FileLayout.Purpose;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Decides how each file's rows are written anew. Thread-safe. */
final class Projector {
  private final Version version;
  private final boolean tracksRows;
  private final boolean hasTimes;
  private final Map<List<Object>, FileLayout> layouts = new ConcurrentHashMap<>();

  Projector(Version version) {
    this.version = version;
    this.tracksRows = !version.rowTrackingColumns().isEmpty();
    this.hasTimes =
        version.columns().all().stream()
            .anyMatch(column -> column.type().name().matches("date|timestamp.*|variant"));
  }

  /** Gives a footer a schema in which the table's columns can be found. */
  ParquetFooter identify(String location, ParquetFooter footer) {
    return new ParquetFooter(
        footer.metadata(),
        layout(location, false, footer, Purpose.IN_PLACE).stored(),
        footer.bytes());
  }

  /** {@code modern} says that no timestamp of the file lies before 1900. */
  Projection project(
      String location, LogFile file, boolean modern, ParquetFooter footer, Purpose purpose) {
    FileLayout layout = layout(location, modern, footer, purpose);
    // Other pairs describe the old schema or the old rows, and Delta's readers go by the log.
    Map<String, String> calendar = hasTimes ? FooterKeys.calendar(footer.keyValues()) : Map.of();
    List<Projection.Source> sources = new ArrayList<>(layout.sources());
    if (purpose == Purpose.COPY) {
      Partition partition = new Partition(version.columns(), file.partitionValues());
      for (Columns.Leaf leaf : version.columns().partitions()) {
        sources.set(
            requireNonNull(layout.written().find(leaf.column())).index(),
            partition.constant(leaf, FooterKeys.hasLegacyDates(calendar)));
      }
    } else if (tracksRows) {
      Long firstId = file.baseRowId();
      Long commit = file.rowCommitVersion();
      if (firstId == null || commit == null || version.rowTrackingColumns().size() != 2) {
        throw InlayException.refused(
            "The table has the feature rowTracking, but the log lacks the row ids of "
                + location
                + ". Enable it again with Delta's ALTER TABLE.");
      }
      int id = sources.size() - 2;
      sources.set(id, new Projection.Inherited(sources.get(id).stored(), firstId, 1));
      sources.set(id + 1, new Projection.Inherited(sources.get(id + 1).stored(), commit, 0));
    }
    return new Projection(layout.written(), calendar, sources);
  }

  /** INT96 means the same as microseconds unless Spark reads old values in two calendars. */
  private FileLayout layout(
      String location, boolean modern, ParquetFooter footer, Purpose purpose) {
    Map<String, String> pairs = footer.keyValues();
    boolean convertsInt96 =
        modern || FooterKeys.hasLegacyInt96(pairs) == FooterKeys.hasLegacyDates(pairs);
    return layouts.computeIfAbsent(
        List.of(ByteBuffer.wrap(footer.schema().serialized()), purpose, convertsInt96),
        key -> new FileLayout(location, footer.schema(), version, purpose, convertsInt96));
  }
}
