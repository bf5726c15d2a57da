package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.DeletedRows;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.DeleteFileSet;
import org.roaringbitmap.RoaringBitmap;

/**
 * Turns deletes of all three kinds into one bitmap for each data file. The bitmaps take at most a
 * bit for each row, and are kept for the whole run.
 */
final class Deletes {
  /** Each data file lists its delete files, and both can be many. */
  private static final int REFERENCE_BYTES = 8;

  private final TableMetadata metadata;
  private final RowReader reader;
  private final PositionDeletes positions;
  private final long memoryBytes;
  private final Map<String, Target> targets = new HashMap<>();
  private final AtomicLong heldBytes = new AtomicLong();

  private record Target(long rows, List<DeleteFile> deleteFiles, RoaringBitmap deleted) {}

  /**
   * Bitmaps may take {@code memoryBytes}, and the keys of equality deletes thrice that while they
   * are matched.
   */
  Deletes(TableMetadata metadata, RowReader reader, long memoryBytes) {
    this.metadata = metadata;
    this.reader = reader;
    this.positions = new PositionDeletes(reader);
    this.memoryBytes = memoryBytes;
  }

  static boolean isReadable(DeleteFile file) {
    return file.format() != FileFormat.ORC && file.keyMetadata() == null;
  }

  PositionDeletes positions() {
    return positions;
  }

  /** Reads the deletes of the data files with the wanted locations. */
  void read(Branch branch, Predicate<String> wanted, int threads) {
    DeleteFileSet byPosition = DeleteFileSet.create();
    Map<List<Object>, EqualityDeletes> byEquality = new HashMap<>();
    Map<String, EqualityDeletes> scopes = new HashMap<>();
    branch.forEachFile(
        reader.io(),
        metadata,
        task -> {
          if (!task.deletes().isEmpty() && wanted.test(task.file().location())) {
            addTarget(task);
            for (DeleteFile file : task.deletes()) {
              if (file.content() == FileContent.POSITION_DELETES) {
                byPosition.add(file);
              } else {
                scopes
                    .computeIfAbsent(
                        file.location(),
                        location ->
                            byEquality.computeIfAbsent(
                                scope(file), scope -> new EqualityDeletes(metadata, file)))
                    .add(file, task);
              }
            }
          }
        });
    List<DeleteFile> positionFiles = List.copyOf(byPosition);
    Parallel.run(
        positionFiles.size(), threads, (worker, at) -> readPositions(positionFiles.get(at)));
    List<EqualityDeletes> equalities = List.copyOf(byEquality.values());
    int sideBySide = equalities.size() >= threads ? threads : 1;
    Parallel.run(
        equalities.size(),
        sideBySide,
        (worker, at) ->
            equalities
                .get(at)
                .apply(reader, 3 * memoryBytes / sideBySide, threads / sideBySide, this::add));
  }

  private void addTarget(FileScanTask task) {
    if (task.file().recordCount() > Integer.MAX_VALUE) {
      throw InlayException.refused(
          task.file().location()
              + " has deletes and more than 2^31 rows, which is Inlay's limit. Split it with an Iceberg writer.");
    }
    hold((long) REFERENCE_BYTES * task.deletes().size());
    targets.put(
        task.file().location(),
        new Target(task.file().recordCount(), task.deletes(), new RoaringBitmap()));
  }

  private List<Object> scope(DeleteFile file) {
    return List.of(
        file.specId(),
        new Partition(metadata.spec(file.specId()), file.partition()).name(file.specId()),
        Set.copyOf(file.equalityFieldIds()));
  }

  /**
   * Readers ignore a position past a file's end, and a delete file that the manifests do not tie to
   * it.
   */
  private void readPositions(DeleteFile file) {
    Map<String, RoaringBitmap> found = new HashMap<>();
    positions.read(
        file,
        location -> {
          Target target = targets.get(location);
          if (target == null
              || target.deleteFiles.stream()
                  .noneMatch(tied -> tied.location().equals(file.location()))) {
            return position -> {};
          }
          RoaringBitmap bitmap = found.computeIfAbsent(location, key -> new RoaringBitmap());
          return position -> {
            if (position >= 0 && position < target.rows) {
              bitmap.add((int) position);
            }
          };
        });
    found.forEach(this::add);
  }

  private void add(String dataFile, RoaringBitmap more) {
    RoaringBitmap deleted = requireNonNull(targets.get(dataFile)).deleted;
    long grown;
    synchronized (deleted) {
      long before = deleted.getLongSizeInBytes();
      deleted.or(more);
      deleted.runOptimize();
      grown = deleted.getLongSizeInBytes() - before;
    }
    hold(grown);
  }

  private void hold(long bytes) {
    if (heldBytes.addAndGet(bytes) > memoryBytes) {
      throw InlayException.refused(
          "The table's deletes take more than their share of the memory. Give more with --memory.");
    }
  }

  DeletedRows of(String dataFile) {
    Target target = targets.get(dataFile);
    return target == null ? DeletedRows.NONE : DeletedRows.at(target.deleted);
  }

  /** The delete files that were applied to a data file. */
  List<DeleteFile> filesOf(String dataFile) {
    Target target = targets.get(dataFile);
    return target == null ? List.of() : target.deleteFiles;
  }
}
