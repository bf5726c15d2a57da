package dev.inlay.table.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The memory that all streams fetch into: a sixteenth of the heap, in arrays that are reused. */
final class ReadBuffers {
  /** The most in one request. */
  static final int BYTES = 4 << 20;

  private static final int LEAST_BYTES = 64 << 10;
  private static final ExecutorService BACKGROUND =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "inlay-read-ahead");
            thread.setDaemon(true);
            return thread;
          });
  private static final Deque<byte[]> IDLE = new ArrayDeque<>();
  private static long spareBytes = Runtime.getRuntime().maxMemory() / 16;

  private ReadBuffers() {}

  /** An array of at least a size, or null if the budget is spent. */
  static synchronized byte @Nullable [] take(int size) {
    int length = Math.max(LEAST_BYTES, Integer.highestOneBit(2 * size - 1));
    for (Iterator<byte[]> idle = IDLE.iterator(); idle.hasNext(); ) {
      byte[] array = idle.next();
      if (array.length == length) {
        idle.remove();
        return array;
      }
    }
    while (spareBytes < length && !IDLE.isEmpty()) {
      spareBytes += IDLE.removeLast().length;
    }
    if (spareBytes < length) {
      return null;
    }
    spareBytes -= length;
    return new byte[length];
  }

  static synchronized void giveBack(byte[] array) {
    IDLE.push(array);
  }

  static CompletableFuture<Void> fill(
      RangeStream.Source source, long position, byte[] target, int size) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            source.readFully(position, target, 0, size);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        BACKGROUND);
  }
}
