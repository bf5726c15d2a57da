package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;

/**
 * A temporary file of compressed frames, each holding whole segments of one bucket. It is unlinked
 * as it is opened, so no kind of death leaves it behind. One thread appends; afterwards any may
 * read.
 */
final class SpillFile implements Closeable {
  private static final int FRAME_BYTES = 1 << 19;
  private static final int LEVEL = 1;

  private record Frame(long offset, int compressedBytes, int bytes, int checksum) {}

  private final TempSpace space;
  private final FileChannel channel;
  private final Map<Integer, List<Frame>> frames = new HashMap<>();
  private long size;

  /** One thread's means of packing and unpacking frames. */
  record Scratch(Codecs codecs, Buffer frame, Buffer compressed) {}

  SpillFile(TempSpace space) throws IOException {
    this.space = space;
    channel = space.open();
  }

  void append(int bucket, List<Segment> segments, Scratch scratch) throws IOException {
    // Like data compresses better side by side.
    segments.sort(Segment.BY_COLUMN_AND_BATCH);
    scratch.frame.resize(0);
    for (Segment segment : segments) {
      scratch.frame.write(segment.data, segment.from, segment.length());
      if (scratch.frame.size() >= FRAME_BYTES) {
        writeFrame(bucket, scratch);
      }
    }
    if (scratch.frame.size() > 0) {
      writeFrame(bucket, scratch);
    }
  }

  private void writeFrame(int bucket, Scratch scratch) throws IOException {
    Buffer compressed = scratch.compressed;
    compressed.resize(0);
    scratch.codecs.compress(
        CompressionCodec.ZSTD, LEVEL, scratch.frame.data(), scratch.frame.size(), compressed);
    space.claim(compressed.size());
    Frame frame =
        new Frame(
            size,
            compressed.size(),
            scratch.frame.size(),
            checksum(compressed.data(), compressed.size()));
    size += compressed.size();
    for (int done = 0; done < compressed.size(); ) {
      done += channel.write(piece(compressed.data(), done, compressed.size()), frame.offset + done);
    }
    frames.computeIfAbsent(bucket, key -> new ArrayList<>()).add(frame);
    scratch.frame.resize(0);
  }

  /** A segment is valid only during its visit. */
  void forEach(int bucket, Scratch scratch, Consumer<Segment> visitor) throws IOException {
    for (Frame frame : frames.getOrDefault(bucket, List.of())) {
      scratch.compressed.resize(0);
      byte[] compressed = scratch.compressed.reserve(frame.compressedBytes);
      int done = 0;
      for (int read = 0; done < frame.compressedBytes && read >= 0; done += read) {
        read = channel.read(piece(compressed, done, frame.compressedBytes), frame.offset + done);
      }
      if (done < frame.compressedBytes || checksum(compressed, done) != frame.checksum) {
        throw new IOException(
            "spilled rows in " + space.directory() + " did not read back as written");
      }
      scratch.frame.resize(0);
      scratch.codecs.decompress(
          CompressionCodec.ZSTD, compressed, 0, done, frame.bytes, scratch.frame);
      for (int at = 0; at < frame.bytes; ) {
        Segment segment = new Segment(scratch.frame.data(), at);
        visitor.accept(segment);
        at += segment.length();
      }
    }
  }

  /** A channel copies through a native buffer as large as the request, and keeps it. */
  private static ByteBuffer piece(byte[] data, int from, int to) {
    return ByteBuffer.wrap(data, from, Math.min(to - from, FRAME_BYTES));
  }

  private static int checksum(byte[] data, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(data, 0, length);
    return (int) checksum.getValue();
  }

  @Override
  public void close() throws IOException {
    space.release(size);
    channel.close();
  }
}
