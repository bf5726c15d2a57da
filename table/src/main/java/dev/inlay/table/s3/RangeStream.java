package dev.inlay.table.s3;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object by whole ranged requests, so that an open stream holds no connection. The window
 * doubles while reading runs forward, which bounds what is fetched in vain by what was used. At its
 * full size, the next window is fetched in the background. All streams share one memory budget.
 */
public final class RangeStream extends InputStream {
  private static final int LEAST_WINDOW = 64 << 10;
  private static final int FULL_WINDOW = 4 << 20;
  private static final AtomicLong SPARE_BYTES =
      new AtomicLong(Runtime.getRuntime().maxMemory() / 16);
  private static final Executor BACKGROUND =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "inlay-read-ahead");
            thread.setDaemon(true);
            return thread;
          });

  /** Fills part of an array from a position. Thread-safe. */
  interface Source {
    void readFully(long position, byte[] target, int from, int length) throws IOException;
  }

  private final Source source;
  private final long length;
  private byte[] window = new byte[0];
  private byte[] following = new byte[0];
  private @Nullable CompletableFuture<Void> fetchingFollowing;
  private long windowStart;
  private int windowSize;
  private long reserved;
  private long position;

  RangeStream(Source source, long length) {
    this.source = source;
    this.length = length;
  }

  public long position() {
    return position;
  }

  public void seek(long target) {
    position = target;
  }

  @Override
  public int read() throws IOException {
    if (position >= length) {
      return -1;
    }
    int at = locate(1);
    position++;
    return window[at] & 0xFF;
  }

  @Override
  public int read(byte[] target, int from, int wanted) throws IOException {
    if (wanted == 0 || position >= length) {
      return wanted == 0 ? 0 : -1;
    }
    int at = locate(wanted);
    int count = Math.min(wanted, windowSize - at);
    System.arraycopy(window, at, target, from, count);
    position += count;
    return count;
  }

  /** Where the position lies in the window, which is moved if need be. */
  private int locate(int wanted) throws IOException {
    long end = windowStart + windowSize;
    if (position < windowStart || position >= end) {
      boolean forward = position >= end && position - end < windowSize;
      int ahead = fetchingFollowing != null ? sizeAt(end, FULL_WINDOW) : 0;
      windowSize = forward ? windowSize : 0;
      if (awaitFollowing() && position >= end && position < end + ahead) {
        byte[] used = window;
        window = following;
        following = used;
        windowStart = end;
        windowSize = ahead;
      } else {
        fetch(Math.max(wanted, 2 * windowSize));
      }
      if (forward && windowSize == FULL_WINDOW) {
        fetchFollowing();
      }
    }
    return (int) (position - windowStart);
  }

  private void fetch(int wanted) throws IOException {
    // A read near the end takes the whole tail, so that one request brings a footer and its length.
    windowStart = Math.min(position, Math.max(0, length - LEAST_WINDOW));
    windowSize = 0;
    int size = sizeAt(windowStart, Math.min(Math.max(wanted, LEAST_WINDOW), FULL_WINDOW));
    if (size > window.length) {
      if (size <= LEAST_WINDOW || reserve(size - window.length)) {
        window = new byte[size];
      } else if (window.length < LEAST_WINDOW) {
        window = new byte[LEAST_WINDOW];
      }
    }
    size = Math.min(size, window.length);
    source.readFully(windowStart, window, 0, size);
    windowSize = size;
  }

  private void fetchFollowing() {
    long start = windowStart + windowSize;
    if (start < length && (following.length > 0 || reserve(FULL_WINDOW))) {
      byte[] target = following.length > 0 ? following : new byte[FULL_WINDOW];
      following = target;
      fetchingFollowing =
          CompletableFuture.runAsync(
              () -> {
                try {
                  source.readFully(start, target, 0, sizeAt(start, FULL_WINDOW));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              },
              BACKGROUND);
    }
  }

  /** False if there is no following window. One that failed is asked for again if it is needed. */
  private boolean awaitFollowing() {
    CompletableFuture<Void> fetching = fetchingFollowing;
    fetchingFollowing = null;
    if (fetching == null) {
      return false;
    }
    try {
      fetching.join();
      return true;
    } catch (CompletionException e) {
      return false;
    }
  }

  private int sizeAt(long start, int most) {
    return (int) Math.min(most, length - start);
  }

  private boolean reserve(int bytes) {
    boolean granted =
        SPARE_BYTES.getAndUpdate(spare -> spare < bytes ? spare : spare - bytes) >= bytes;
    reserved += granted ? bytes : 0;
    return granted;
  }

  @Override
  public void close() {
    awaitFollowing();
    SPARE_BYTES.addAndGet(reserved);
    reserved = 0;
    windowSize = 0;
    window = new byte[0];
    following = window;
  }
}
