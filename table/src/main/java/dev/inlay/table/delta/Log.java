package dev.inlay.table.delta;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Failures;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads a table's log. The only class that drives Kernel, some of it through internal types. */
final class Log {
  private final Home home;
  private final KernelFiles files;
  private final Engine engine;

  Log(Home home) {
    this.home = home;
    this.files = new KernelFiles(home);
    this.engine = files.engine();
  }

  Home home() {
    return home;
  }

  Version latest() {
    return load(null);
  }

  Version at(long number) {
    return load(number);
  }

  private Version load(@Nullable Long number) {
    try {
      io.delta.kernel.Table table = io.delta.kernel.Table.forPath(engine, KernelFiles.ROOT);
      return new Version(
          (SnapshotImpl)
              (number == null
                  ? table.getLatestSnapshot(engine)
                  : table.getSnapshotAsOfVersion(engine, number)));
    } catch (TableNotFoundException e) {
      throw InlayException.refused(
          "The Delta log of " + home.root() + " holds no commit. Check --table.");
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw InlayException.refused(
          "Inlay cannot read this table. "
              + files.real(Failures.reason(e))
              + " Optimize it with the engine that writes it.");
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Streams the files that are live in a version, each with its statistics. */
  void forEachFile(Version version, BiConsumer<LogFile, @Nullable String> action) {
    Map<Map<String, @Nullable String>, Map<String, @Nullable String>> partitions = new HashMap<>();
    ScanImpl scan = (ScanImpl) version.snapshot().getScanBuilder().build();
    try (CloseableIterator<FilteredColumnarBatch> batches = scan.getScanFiles(engine, true)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          while (rows.hasNext()) {
            AddFile add =
                new AddFile(rows.next().getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
            action.accept(
                new LogFile(
                    add.getPath(),
                    partitions.computeIfAbsent(texts(add.getPartitionValues()), same -> same),
                    add.getSize(),
                    add.getModificationTime(),
                    add.getDeletionVector().orElse(null),
                    add.getBaseRowId().orElse(null),
                    add.getDefaultRowCommitVersion().orElse(null),
                    add.getTags().map(Log::texts).orElse(Map.of())),
                add.getStatsJson().orElse(null));
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  private static Map<String, @Nullable String> texts(MapValue map) {
    return VectorUtils.toJavaMap(map);
  }

  /** What a commit on top of this version has to continue. */
  Tip tip(Version version) {
    try {
      SnapshotImpl snapshot = version.snapshot();
      Optional<String> rowIds =
          version.assignsRowIds()
              ? snapshot.getDomainMetadata(Commit.ROW_TRACKING)
              : Optional.empty();
      Commit last = version.hasCommitTimestamps() ? commit(version.number()) : null;
      return new Tip(
          version.number(),
          last == null ? 0 : last.timestamp(),
          rowIds.isPresent() ? Commit.lastRowId(rowIds.get()) : -1);
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
  }

  String commitLocation(long number) {
    String digits = Long.toString(number);
    return home.root() + Home.LOG + "/" + "0".repeat(20 - digits.length()) + digits + ".json";
  }

  /** Null if there is no such commit yet, or no longer. */
  @Nullable Commit commit(long number) {
    String location = commitLocation(number);
    try (InputStream in = home.io().newInputFile(location).newStream()) {
      return Commit.read(in, home.root());
    } catch (NotFoundException e) {
      if (home.io().newInputFile(location).exists()) {
        throw Failures.explain("read " + location, e);
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read " + location, e);
    }
  }

  /** Where a deletion vector is stored; null if the log itself holds it. */
  @Nullable String vectorLocation(DeletionVectorDescriptor vector) {
    return vector.isInline() ? null : files.location(vector.getAbsolutePath(KernelFiles.ROOT));
  }

  /** Reads a deletion vector, which must fit a file of so many rows. */
  RoaringBitmap deletedRows(DeletionVectorDescriptor vector, String file, long rows) {
    try {
      RoaringBitmap positions = new RoaringBitmap();
      for (long position :
          new DeletionVectorStoredBitmap(vector, Optional.of(KernelFiles.ROOT))
              .load(engine.getFileSystemClient())
              .toArray()) {
        if (position < 0 || position >= rows) {
          throw new IOException("it deletes row " + position + " of " + rows);
        }
        positions.add(Math.toIntExact(position));
      }
      if (positions.getLongCardinality() != vector.getCardinality()) {
        throw new IOException("it deletes another number of rows than the log says");
      }
      positions.runOptimize();
      return positions;
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read the deletion vector of " + file, e);
    }
  }

  private InlayException failure(Exception cause) {
    InlayException explained = Failures.explain("read the Delta log of " + home.root(), cause);
    return new InlayException(
        explained.kind(), files.real(String.valueOf(explained.getMessage())), cause);
  }
}
