package dev.inlay.rewriter.shuffle;

import java.io.IOException;
import java.nio.file.Path;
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
