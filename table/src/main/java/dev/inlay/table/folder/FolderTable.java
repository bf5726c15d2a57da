package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/** A local folder of Parquet files, flat or Hive-partitioned, or one partition of such a folder. */
public final class FolderTable extends PlainFolder {

  private final Path folder;
  private final StateDirectory state;
  private final int threads;
  private final Pace pace;

  /** The version of each file that the latest scan saw. Reading any other is a conflict. */
  private final Map<Path, Entry> versions = new ConcurrentHashMap<>();

  private volatile FooterReader footers = new FooterReader();

  FolderTable(Path folder, int threads, Pace pace) {
    this.folder = folder;
    this.state = StateDirectory.of(folder);
    this.threads = threads;
    this.pace = pace;
  }

  /** Opens a directory under its real path, so that a symbolic link to it stays one. */
  public static FolderTable open(Path directory, int threads) {
    try {
      Path folder = directory.toRealPath();
      if (!Files.isDirectory(folder)) {
        throw InlayException.refused(folder + " is not a folder. Check --table.");
      }
      return new FolderTable(folder, threads, Pace.DEFAULT);
    } catch (IOException e) {
      throw InlayException.refused("Cannot open " + Disk.describe(e) + ". Check --table.");
    }
  }

  @Override
  public String location() {
    return folder.toString();
  }

  @Override
  public Snapshot scan(Predicate<Column> withBounds) {
    try {
      return read(new FolderScan(folder, state, withBounds, threads));
    } catch (IOException e) {
      throw failure("list", e);
    }
  }

  private Snapshot read(FolderScan scan) {
    pace.reached(Step.LISTED);
    scan.listing()
        .files()
        .forEach(
            (path, status) -> {
              Entry earlier = versions.put(path, status.entry());
              if (earlier != null && !earlier.equals(status.entry())) {
                footers = new FooterReader();
              }
            });
    Snapshot snapshot = scan.read(this::footer, threads);
    noteInPlaceRefusals(scan.objections());
    return snapshot;
  }

  @Override
  public InputFile open(DataFile file) {
    return input(Path.of(file.path()));
  }

  private LocalInput input(Path path) {
    return new LocalInput(path, versions.get(path));
  }

  @Override
  public ParquetFooter footer(DataFile file) {
    return footer(Path.of(file.path()));
  }

  private ParquetFooter footer(Path path) {
    try {
      return footers.read(path.toString(), input(path));
    } catch (InlayException e) {
      try {
        // A file that is being written looks truncated.
        input(path).checkUnchanged();
      } catch (IOException unchecked) {
        e.addSuppressed(unchecked);
      }
      throw e;
    }
  }

  @Override
  public Transaction begin(Predicate<Column> withBounds, Duration retain) {
    try {
      Run run = start();
      try {
        run.history().expire(retain);
        run.requireFree(folder);
        FolderScan scan = new FolderScan(folder, state, withBounds, threads);
        Snapshot snapshot = read(scan);
        Objections.throwIfAny(snapshot.refusals());
        for (Path directory : scan.listing().directories().keySet()) {
          if (!Disk.shareMount(directory, state.scratch())) {
            throw InlayException.refused(Objections.toMountPoint(directory));
          }
        }
        run.probe().requireOwners(scan.listing().directories());
        run.probe().requireOwners(scan.listing().files());
        return new FolderTransaction(run, folder, snapshot, scan.listing().files(), retain);
      } catch (IOException | RuntimeException | Error e) {
        run.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure("start a run on", e);
    }
  }

  /** Where the place alone rules a run out, not even the lock is created. */
  private Run start() throws IOException {
    Objections.throwIfAny(Objections.toPlace(folder, state).all());
    return Run.start(state, pace);
  }

  @Override
  public @Nullable String rememberedLayout() {
    return state.readLayout();
  }

  @Override
  public Predicate<DataFile> arrivedAfter(Instant moment) {
    return file -> Path.of(file.path()).toFile().lastModified() > moment.toEpochMilli();
  }

  @Override
  public Undone undo() {
    if (Files.notExists(state.path())) {
      throw Undo.nothingToUndo(folder);
    }
    try (Run run = start()) {
      return Undo.last(run, folder);
    } catch (IOException e) {
      throw failure("undo the last run on", e);
    }
  }

  private InlayException failure(String task, IOException e) {
    return e instanceof NoSuchFileException missing && folder.toString().equals(missing.getFile())
        ? LocalInput.changed(folder)
        : Disk.failure(task + " " + folder, e);
  }

  @Override
  public void close() {}
}
