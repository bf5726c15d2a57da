package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps other runs out of a table. The system releases it when the process dies. While it is held
 * the state directory and an empty scratch directory exist.
 */
final class FolderLock implements AutoCloseable {
  private static final int ATTEMPTS = 100;

  /**
   * Closing any descriptor of a file drops the process's lock on it, so only the holder opens it.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final StateDirectory state;
  private final Path file;
  private final List<FileChannel> channels = new ArrayList<>();

  private FolderLock(StateDirectory state) {
    this.state = state;
    this.file = state.path().resolve("lock");
  }

  /** Throws CONFLICT if another run holds it. */
  static FolderLock acquire(StateDirectory state) throws IOException {
    FolderLock lock = new FolderLock(state);
    if (!HELD.add(lock.file)) {
      throw lock.taken();
    }
    try {
      for (int attempt = 1; !lock.tryLock(); attempt++) {
        lock.closeChannels();
        if (attempt == ATTEMPTS) {
          throw lock.taken();
        }
      }
      lock.checkOwner();
      Disk.deleteTree(state.scratch());
      Files.createDirectory(state.scratch());
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.release();
      throw e;
    }
  }

  /** False if the last holder deleted the file meanwhile, which leaves a lock on it worthless. */
  private boolean tryLock() throws IOException {
    try {
      state.create();
      if (!Files.isWritable(state.path()) && Files.exists(state.path())) {
        throw foreign();
      } else if (open().tryLock() == null) {
        throw taken();
      }
    } catch (NoSuchFileException e) {
      return false;
    }
    try {
      // Java cannot stat a channel, but it does notice a second lock on the same file.
      open().tryLock();
      return false;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private FileChannel open() throws IOException {
    FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    channels.add(channel);
    return channel;
  }

  /**
   * A journal says which files to move, so another user's is not obeyed, even by root. Java does
   * not know its own user id, but a new file shows it.
   */
  private void checkOwner() throws IOException {
    Path probe = state.path().resolve("probe");
    Files.deleteIfExists(probe);
    int us = Status.require(Files.createFile(probe)).user();
    Files.delete(probe);
    if (Status.require(state.path()).user() != us) {
      Files.delete(file);
      throw foreign();
    }
  }

  private InlayException foreign() throws IOException {
    return InlayException.refused(
        state.path()
            + " belongs to user "
            + Files.getOwner(state.path())
            + ". Run as that user, or take it over with chown -R.");
  }

  private InlayException taken() {
    return InlayException.conflict(
        "Another Inlay run is at work on " + state.root() + ". Run again when it has ended.");
  }

  /** Removes the state directory too if nothing in it needs keeping. */
  @Override
  public void close() throws IOException {
    try {
      Disk.deleteTree(state.scratch());
      Disk.deleteIfEmpty(state.work());
      Disk.deleteIfEmpty(state.history());
      Files.deleteIfExists(file);
      Disk.deleteIfEmpty(state.path());
    } finally {
      release();
    }
  }

  /** Lets go and deletes nothing, as the death of the process would. */
  void release() throws IOException {
    try {
      closeChannels();
    } finally {
      HELD.remove(file);
    }
  }

  private void closeChannels() throws IOException {
    for (FileChannel channel : channels) {
      channel.close();
    }
    channels.clear();
  }
}
