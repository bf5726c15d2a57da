package dev.inlay.table.folder;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.WriteSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What follows from a table being nothing but Parquet files, wherever they lie. */
abstract class PlainFolder implements Table {
  public static final String FORMAT = "Parquet folder";

  private final Set<String> inPlaceRefusals = ConcurrentHashMap.newKeySet();

  /** Notes which of a scan's refusals do not concern a copy. */
  final void noteInPlaceRefusals(Objections objections) {
    inPlaceRefusals.addAll(objections.matching(false));
  }

  @Override
  public final String format() {
    return FORMAT;
  }

  @Override
  public final WriteSettings writeSettings() {
    return WriteSettings.DEFAULT;
  }

  /** A chunk that holds NaN is written without min and max, or readers would skip those rows. */
  @Override
  public final Bounds recordedBounds(Column key, Bounds exact, boolean hasNaN) {
    return hasNaN ? Bounds.Rangeless.UNKNOWN : exact;
  }

  @Override
  public final List<String> keyNotes(List<Column> keys) {
    return List.of();
  }

  @Override
  public final String outputDirectory(String partition) {
    return partition;
  }

  @Override
  public final List<String> outputRefusals(Snapshot snapshot) {
    return snapshot.refusals().stream()
        .filter(reason -> !inPlaceRefusals.contains(reason))
        .toList();
  }

  @Override
  public final boolean expiresReplacedFiles() {
    return true;
  }
}
