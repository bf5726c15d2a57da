package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of other writers' changes rule out replacing a file.
 *
 * <p>New files get the sequence number of the planned snapshot, so a later equality delete applies
 * to them as it did to their inputs. Any other change to an input's deletes is a conflict.
 */
final class Conflicts {
  private final FileIO io;
  private final ManifestScan planned;
  private final long plannedSequence;

  /** Rows that move to other partitions leave the reach of later equality deletes. */
  private final boolean movesRows;

  Conflicts(FileIO io, ManifestScan planned, boolean movesRows) {
    this.movesRows = movesRows;
    this.io = io;
    this.planned = planned;
    this.plannedSequence = requireNonNull(planned.head()).sequenceNumber();
  }

  /** Why each of these files cannot be replaced in this version of the table, if it cannot. */
  Map<String, String> find(TableMetadata metadata, List<DataFile> inputs) {
    Map<String, String> reasons = new HashMap<>();
    inputs.forEach(
        file -> reasons.put(file.path(), "another writer removed or replaced " + file.path()));
    planned
        .branch()
        .forEachFile(
            io,
            metadata,
            task -> {
              String location = task.file().location();
              if (reasons.containsKey(location)
                  && isSameEntry(task.file(), planned.entry(location))) {
                reasons.compute(
                    location,
                    (key, gone) ->
                        hasSameRows(task)
                            ? null
                            : "another writer deleted or updated rows of " + location);
              }
            });
    return reasons;
  }

  private static boolean isSameEntry(
      org.apache.iceberg.DataFile now, org.apache.iceberg.DataFile then) {
    return Objects.equals(now.dataSequenceNumber(), then.dataSequenceNumber())
        && Objects.equals(now.firstRowId(), then.firstRowId());
  }

  private boolean hasSameRows(FileScanTask task) {
    DeleteFileSet applied = DeleteFileSet.of(planned.deletes().filesOf(task.file().location()));
    for (DeleteFile file : task.deletes()) {
      if (!applied.remove(file) && !carriesOver(file) && affects(file, task)) {
        return false;
      }
    }
    return applied.stream().noneMatch(file -> affects(file, task));
  }

  private boolean affects(DeleteFile file, FileScanTask task) {
    return file.content() == FileContent.EQUALITY_DELETES
        || planned.deletes().positions().names(file, task.file().location());
  }

  private boolean carriesOver(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES
        && file.dataSequenceNumber() > plannedSequence
        && !missesNewFiles(file);
  }

  /** A writer that still knows an older schema can delete by a column that the new files lack. */
  private boolean missesNewFiles(DeleteFile file) {
    TableMetadata metadata = planned.metadata();
    return file.content() == FileContent.EQUALITY_DELETES
        && (movesRows
            || file.equalityFieldIds().stream()
                .anyMatch(
                    id ->
                        id <= metadata.lastColumnId() && metadata.schema().findField(id) == null));
  }

  /** What Iceberg's validation leaves out, for each attempt to commit on top of {@code parent}. */
  void checkSince(Snapshot validated, TableMetadata base, @Nullable Snapshot parent) {
    TableMetadata metadata = planned.metadata();
    if (base.formatVersion() != metadata.formatVersion()) {
      throw InlayException.refused(
          "The table's format version changed during the run, so nothing more was committed. Run again.");
    } else if (parent == null
        || (!movesRows && metadata.schema().idToName().size() == metadata.lastColumnId())) {
      return;
    }
    for (var manifest : parent.deleteManifests(io)) {
      if (manifest.sequenceNumber() > validated.sequenceNumber()) {
        List<DeleteFile> files = new ArrayList<>();
        Manifests.readDeletes(io, base, manifest, files::add);
        ValidationException.check(
            files.stream()
                .noneMatch(
                    file ->
                        file.dataSequenceNumber() > validated.sequenceNumber()
                            && missesNewFiles(file)),
            "another writer deleted rows in a way that would miss the new files");
      }
    }
  }
}
