package dev.inlay.table.folder;

import dev.inlay.table.Address;
import dev.inlay.table.InlayException;
import dev.inlay.table.storage.LocalStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a local file through a channel, without Hadoop. */
final class LocalInput implements InputFile, Address.Known {

  private static final int READ_AHEAD_BYTES = 1 << 10;

  private final Path path;
  private final @Nullable Entry expected;

  /** With {@code expected}, any other version of the file is a conflict. */
  LocalInput(Path path, @Nullable Entry expected) {
    this.path = path;
    this.expected = expected;
  }

  @Override
  public Address address() {
    return Address.local(path);
  }

  @Override
  public long getLength() throws IOException {
    return expected == null ? Files.size(path) : expected.bytes();
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(path, StandardOpenOption.READ);
    } catch (IOException e) {
      checkUnchanged();
      throw e;
    }
    try {
      checkUnchanged();
      return new Reader(channel);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  void checkUnchanged() throws IOException {
    if (expected != null) {
      Status status = Status.of(path);
      if (status == null || !status.entry().equals(expected)) {
        throw changed(path);
      }
    }
  }

  static InlayException changed(Path path) {
    return InlayException.conflict(
        "Another process changed or removed " + path + " while Inlay was reading. Run again.");
  }

  @Override
  public String toString() {
    return path.toString();
  }

  private final class Reader extends SeekableInputStream {
    private final FileChannel channel;

    /** The bytes from {@code position} on, for Thrift, which reads one at a time. */
    private final ByteBuffer ahead = ByteBuffer.allocate(READ_AHEAD_BYTES).limit(0);

    private long position;

    Reader(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long to) {
      position = to;
      ahead.limit(0);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      return read(ByteBuffer.wrap(bytes, from, length));
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      int wanted = Math.min(into.remaining(), LocalStream.BYTES_PER_CALL);
      if (wanted == 1 && !ahead.hasRemaining()) {
        channel.read(ahead.clear(), position);
        ahead.flip();
      }
      int count = Math.min(wanted, ahead.remaining());
      if (count > 0) {
        into.put(into.position(), ahead, ahead.position(), count);
        ahead.position(ahead.position() + count);
      } else {
        count = channel.read(into.slice(into.position(), wanted), position);
      }
      if (count < 0) {
        checkUnchanged();
        return -1;
      }
      into.position(into.position() + count);
      position += count;
      return count;
    }

    @Override
    public void readFully(byte[] bytes) throws IOException {
      readFully(ByteBuffer.wrap(bytes));
    }

    @Override
    public void readFully(byte[] bytes, int from, int length) throws IOException {
      readFully(ByteBuffer.wrap(bytes, from, length));
    }

    @Override
    public void readFully(ByteBuffer into) throws IOException {
      while (into.hasRemaining()) {
        if (read(into) < 0) {
          throw new EOFException("it ends at byte " + channel.size());
        }
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
