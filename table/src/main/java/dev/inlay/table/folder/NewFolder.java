package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.NewTable;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Tables;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.NewFile;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.partition.NewPartition;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a table's rows to a new folder, which appears whole or not at all. */
public final class NewFolder implements NewTable {
  private final Table source;
  private final Snapshot snapshot;
  private final Path target;
  private final FolderLock lock;
  private final Path stage;
  private final Set<String> uncommittedInputs = new HashSet<>();
  private final Set<Path> uncommittedOutputs = ConcurrentHashMap.newKeySet();
  private boolean closed;

  private NewFolder(Table source, Snapshot snapshot, Path target, FolderLock lock, Path stage) {
    this.source = source;
    this.snapshot = snapshot;
    this.target = target;
    this.lock = lock;
    this.stage = stage;
    snapshot.files().stream()
        .filter(file -> file.rows() > 0)
        .forEach(file -> uncommittedInputs.add(file.path()));
  }

  /**
   * Starts a copy of a snapshot. Every file with rows must be replaced before {@link #finish}.
   *
   * @throws InlayException REFUSED as in {@link #check}; CONFLICT if another run writes the target
   */
  public static NewTable begin(Table source, Snapshot snapshot, Path target) {
    Path real = check(source, snapshot, target);
    StateDirectory state = StateDirectory.of(real);
    try {
      Files.createDirectories(Disk.parent(state.path()));
      FolderLock lock = FolderLock.acquire(state);
      try {
        Path stage = state.scratch().resolve("table");
        if (Files.exists(real)) {
          Permissions.createDirectoryLike(real, stage);
        } else {
          Files.createDirectory(stage);
        }
        return new NewFolder(source, snapshot, real, lock, stage);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw Disk.failure("write beside " + real, e);
    }
  }

  /**
   * Checks what {@link #begin} needs without writing, for a dry run. Returns the target's real
   * path.
   *
   * @throws InlayException REFUSED if the source cannot be copied exactly, or the target is not
   *     empty, is a mount point, or lies inside a table
   */
  public static Path check(Table source, Snapshot snapshot, Path target) {
    Objections.throwIfAny(source.outputRefusals(snapshot));
    try {
      Path real = realPath(target.toAbsolutePath());
      Path from =
          Tables.isOnS3(source.location()) ? null : realPath(Tables.localPath(source.location()));
      Path sibling = StateDirectory.of(real).path();
      if (from != null && (real.startsWith(from) || sibling.startsWith(from))) {
        throw refused(real, "lies inside the table, where its rows would count twice");
      } else if (Entry.of(real) != null
          && !(Files.isDirectory(real) && Disk.names(real).isEmpty())) {
        throw refused(real, "exists and is not an empty folder");
      } else if (Objections.toLogAtOrAbove(real) != null) {
        throw refused(real, "lies inside another table");
      }
      Path beside = existingAncestor(sibling);
      if (!Files.isDirectory(beside) || !Files.isWritable(beside)) {
        throw refused(real, "cannot be created, since " + beside + " is not a writable folder");
      } else if (!Disk.shareMount(existingAncestor(real), beside)) {
        throw refused(real, "is a mount point, so only a folder inside it can appear atomically");
      }
      return real;
    } catch (IOException e) {
      throw InlayException.refused("Cannot use " + Disk.describe(e) + ". Check --output.");
    }
  }

  private static InlayException refused(Path target, String reason) {
    return InlayException.refused(target + " " + reason + ". Give --output another path.");
  }

  private static Path realPath(Path path) throws IOException {
    Path existing = existingAncestor(path);
    Path real = existing.toRealPath();
    for (int name = existing.getNameCount(); name < path.getNameCount(); name++) {
      real = real.resolve(path.getName(name));
    }
    // A ".." among the missing names may lead back to names that exist, and those may be links.
    return real.equals(real.normalize()) ? real : realPath(real.normalize());
  }

  private static Path existingAncestor(Path path) {
    return Files.exists(path) ? path : existingAncestor(Disk.parent(path));
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public String location() {
    return target.toString();
  }

  @Override
  public void attach(String relative, Path file) throws IOException {
    Path copy = stage.resolve(relative);
    Files.createDirectories(Disk.parent(copy));
    Disk.sync(Files.copy(file, copy));
  }

  @Override
  public NewFile create(String partition, String name) {
    return createIn(source.outputDirectory(partition), name);
  }

  @Override
  public NewFile create(String partition, NewPartition into, String name) {
    return createIn(into.directoryIn(source.outputDirectory(partition)), name);
  }

  @Override
  public NewFile createIn(String relative, String name) {
    try {
      Path directory = stage.resolve(relative);
      NewFile file = LocalOutput.newFile(Files.createDirectories(directory), name);
      if (!uncommittedOutputs.add(Path.of(file.path()))) {
        throw new IllegalArgumentException(name + " is used twice");
      }
      return file;
    } catch (IOException e) {
      throw Disk.failure("create a file", e);
    }
  }

  @Override
  public void discard(NewFile file) {
    LocalOutput.delete(file);
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    List<Path> outputs = new ArrayList<>();
    try {
      for (Replacement replacement : replacements) {
        LocalOutput.check(replacement);
        for (DataFile input : replacement.inputs()) {
          if (!uncommittedInputs.remove(input.path()) && input.rows() > 0) {
            throw new IllegalArgumentException(
                input.path() + " is not in the table, or used twice");
          }
        }
        replacement.outputs().forEach(output -> outputs.add(Path.of(output.file().path())));
      }
      Disk.inParallel(outputs, Disk.SYNC_THREADS, Disk::sync);
    } catch (IOException e) {
      throw Disk.failure("write " + target, e);
    }
    outputs.forEach(uncommittedOutputs::remove);
    return List.of();
  }

  @Override
  public void finish() {
    if (!uncommittedInputs.isEmpty()) {
      throw InlayException.failed(
          target
              + " was not created, since it would lack the rows of "
              + uncommittedInputs.size()
              + " files, such as "
              + Collections.min(uncommittedInputs)
              + ". Run again on the whole table.");
    }
    try {
      for (Path unused : uncommittedOutputs) {
        Files.deleteIfExists(unused);
      }
      List<Path> directories = new ArrayList<>(List.of(stage));
      Entry.below(stage)
          .forEach(
              (name, entry) -> {
                if (entry.directory()) {
                  directories.add(stage.resolve(name));
                }
              });
      Disk.inParallel(directories, Disk.SYNC_THREADS, Disk::sync);
      Files.createDirectories(Disk.parent(target));
      publish();
      Disk.sync(Disk.parent(target));
    } catch (IOException e) {
      throw Disk.failure("publish " + target, e);
    }
  }

  private void publish() throws IOException {
    try {
      Disk.rename(stage, target);
    } catch (FileSystemException e) {
      if (Files.isRegularFile(target) || !Disk.names(target).isEmpty()) {
        throw InlayException.conflict(
            "Another process has written to " + target + ". Give --output another path.");
      }
      throw e;
    }
  }

  @Override
  public void close() {
    try {
      if (!closed) {
        closed = true;
        lock.close();
      }
    } catch (IOException e) {
      throw Disk.failure("tidy up beside " + target, e);
    }
  }
}
