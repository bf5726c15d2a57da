package dev.inlay.table.s3;

import dev.inlay.table.ByteRange;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Reads an object by whole ranged requests, so that an open stream holds no connection. What the
 * reader {@link #expect}s comes in {@link Blocks}. The rest comes through a window that doubles
 * while reading runs forward, which bounds what is fetched in vain by what was used.
 */
public final class RangeStream extends InputStream {
  private static final int LEAST_WINDOW = 64 << 10;

  /** Fills part of an array from a position. Thread-safe. */
  interface Source {
    void readFully(long position, byte[] target, int from, int length) throws IOException;
  }

  private final Source source;
  private final long length;
  private final byte[] one = new byte[1];
  private Blocks blocks;
  private byte[] window = {};
  private long windowStart;
  private int windowSize;
  private long position;

  RangeStream(Source source, long length) {
    this.source = source;
    this.length = length;
    blocks = new Blocks(source, List.of(), length);
  }

  void expect(List<ByteRange> ranges) {
    blocks.close();
    blocks = new Blocks(source, ranges, length);
  }

  public long position() {
    return position;
  }

  public void seek(long target) {
    position = target;
  }

  @Override
  public int read() throws IOException {
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int from, int wanted) throws IOException {
    if (wanted == 0 || position >= length) {
      return wanted == 0 ? 0 : -1;
    }
    boolean inWindow = position >= windowStart && position < windowStart + windowSize;
    int count = inWindow ? 0 : blocks.read(position, target, from, wanted);
    if (count == 0) {
      if (!inWindow) {
        moveWindow(wanted);
      }
      int at = (int) (position - windowStart);
      count = Math.min(wanted, windowSize - at);
      System.arraycopy(window, at, target, from, count);
    }
    position += count;
    return count;
  }

  private void moveWindow(int wanted) throws IOException {
    long skipped = position - windowStart - windowSize;
    int size = Math.max(wanted, skipped >= 0 && skipped < windowSize ? 2 * windowSize : 0);
    // A read near the end takes the whole tail, so that one request brings a footer and its length.
    windowStart = Math.min(position, Math.max(0, length - LEAST_WINDOW));
    windowSize = 0;
    size =
        (int)
            Math.min(
                length - windowStart, Math.min(Math.max(size, LEAST_WINDOW), ReadBuffers.BYTES));
    if (size > window.length) {
      dropWindow();
      byte[] large = size > LEAST_WINDOW ? ReadBuffers.take(size) : null;
      window = large == null ? new byte[LEAST_WINDOW] : large;
    }
    size = Math.min(size, window.length);
    source.readFully(windowStart, window, 0, size);
    windowSize = size;
  }

  private void dropWindow() {
    if (window.length > LEAST_WINDOW) {
      ReadBuffers.giveBack(window);
    }
    window = new byte[0];
    windowSize = 0;
  }

  @Override
  public void close() {
    blocks.close();
    dropWindow();
  }
}
