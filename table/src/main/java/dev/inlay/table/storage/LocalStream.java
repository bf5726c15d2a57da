package dev.inlay.table.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.iceberg.io.PositionOutputStream;

/** Writes a local file, and counts. Large writes bypass the buffer. */
public final class LocalStream extends PositionOutputStream {
  private static final int BUFFER_BYTES = 32 << 10;

  /** The JDK copies through a direct buffer of a call's size, and each thread keeps its largest. */
  public static final int BYTES_PER_CALL = 256 << 10;

  private final OutputStream out;
  private long position;

  public LocalStream(OutputStream file) {
    out = new BufferedOutputStream(file, BUFFER_BYTES);
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    out.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    for (int done = 0, count; done < length; done += count) {
      count = Math.min(length - done, BYTES_PER_CALL);
      out.write(bytes, from + done, count);
    }
    position += length;
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
