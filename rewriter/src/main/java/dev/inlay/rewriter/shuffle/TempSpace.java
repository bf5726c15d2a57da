package dev.inlay.rewriter.shuffle;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** A directory for spill files, and how much of it all threads together may fill. */
public final class TempSpace {
  private final Path directory;
  private volatile long limitBytes;
  private final AtomicLong used = new AtomicLong();

  /** Spilling failed, most likely for lack of room; fewer rows at a time may succeed. */
  public static final class Exhausted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Exhausted(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  public TempSpace(Path directory, long limitBytes) {
    this.directory = directory;
    this.limitBytes = limitBytes;
  }

  public Path directory() {
    return directory;
  }

  public long limitBytes() {
    return limitBytes;
  }

  /** Takes effect from the next spill on. */
  public void limitTo(long bytes) {
    limitBytes = bytes;
  }

  /** Opens a new file that only this user may read, and unlinks it at once. */
  FileChannel open() throws IOException {
    return FileChannel.open(
        directory.resolve("inlay-" + UUID.randomUUID() + ".spill"),
        Set.of(
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  /** Deletes spill files whose run failed to unlink them. A live run never needs their names. */
  public static void sweep(Path directory) {
    for (String name : Objects.requireNonNullElse(directory.toFile().list(), new String[0])) {
      if (name.startsWith("inlay-") && name.matches("inlay-[-0-9a-f]{36}\\.spill")) {
        // Another user's file stays, which is no reason to fail.
        directory.resolve(name).toFile().delete();
      }
    }
  }

  void claim(long bytes) throws IOException {
    if (used.addAndGet(bytes) > limitBytes) {
      release(bytes);
      throw new IOException("not enough free space");
    }
  }

  void release(long bytes) {
    used.addAndGet(-bytes);
  }
}
