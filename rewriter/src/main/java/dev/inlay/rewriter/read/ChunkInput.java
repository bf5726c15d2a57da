package dev.inlay.rewriter.read;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.io.SeekableInputStream;

/**
 * Reads a file from a position: small reads, such as a page header's, through a window, and large
 * ones directly.
 */
final class ChunkInput extends InputStream {
  private static final int WINDOW_BYTES = 1024;

  /** Keeps a streaming decompressor from fetching much more than it uses. */
  private static final int MAX_STREAMED_READ = 1 << 15;

  private final SeekableInputStream stream;
  private final long fileBytes;
  private final byte[] window = new byte[WINDOW_BYTES];
  private long windowStart;
  private int windowSize;
  private long position;
  private long limit;

  ChunkInput(SeekableInputStream stream, long fileBytes) {
    this.stream = stream;
    this.fileBytes = fileBytes;
  }

  long position() {
    return position;
  }

  /** Moves to a range of the file; the stream ends where either ends. */
  void select(long from, long length) {
    position = from;
    limit = from + Math.min(length, fileBytes - from);
  }

  @Override
  public int available() {
    return (int) Math.max(0, Math.min(limit - position, Integer.MAX_VALUE));
  }

  @Override
  public int read() throws IOException {
    return available() == 0 ? -1 : window[fillWindow()] & 0xFF;
  }

  @Override
  public int read(byte[] target, int from, int length) throws IOException {
    if (available() == 0) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(Math.min(length, MAX_STREAMED_READ), available());
    readFully(target, from, count);
    return count;
  }

  void readFully(byte[] target, int from, int length) throws IOException {
    if (length > available()) {
      throw new EOFException("a page runs past the end of the file");
    }
    if (length > WINDOW_BYTES) {
      stream.seek(position);
      stream.readFully(target, from, length);
      position += length;
      return;
    }
    for (int done = 0; done < length; ) {
      int at = fillWindow();
      int count = Math.min(length - done, windowSize - at);
      System.arraycopy(window, at, target, from + done, count);
      position += count - 1;
      done += count;
    }
  }

  /** Consumes one byte and returns where it is in the window. */
  private int fillWindow() throws IOException {
    if (position < windowStart || position >= windowStart + windowSize) {
      windowStart = position;
      windowSize = (int) Math.min(WINDOW_BYTES, fileBytes - position);
      stream.seek(position);
      stream.readFully(window, 0, windowSize);
    }
    return (int) (position++ - windowStart);
  }
}
