package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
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

  /**
   * On disk, a frame is preceded by this record of its bucket's previous one, so that memory holds
   * one for each bucket.
   */
  private record Frame(
      long offset, int compressedBytes, int bytes, int checksum, int firstBatch, int lastBatch) {
    static final int BYTES = 28;
    static final Frame NONE = new Frame(-1, 0, 0, 0, 0, 0);

    static Frame read(ByteBuffer in) {
      return new Frame(
          in.getLong(), in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
    }

    byte[] toBytes() {
      return ByteBuffer.allocate(BYTES)
          .putLong(offset)
          .putInt(compressedBytes)
          .putInt(bytes)
          .putInt(checksum)
          .putInt(firstBatch)
          .putInt(lastBatch)
          .array();
    }
  }

  private final TempSpace space;
  private final FileChannel channel;
  private final Map<Integer, Frame> lastFrames = new HashMap<>();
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
    for (int from = 0, at = 0; at < segments.size(); at++) {
      Segment segment = segments.get(at);
      scratch.frame.write(segment.data, segment.from, segment.length());
      if (scratch.frame.size() >= FRAME_BYTES || at == segments.size() - 1) {
        writeFrame(
            bucket,
            segments.subList(from, at + 1).stream().mapToInt(Segment::batch).summaryStatistics(),
            scratch);
        from = at + 1;
      }
    }
  }

  private void writeFrame(int bucket, IntSummaryStatistics batches, Scratch scratch)
      throws IOException {
    Buffer stored = scratch.compressed;
    stored.resize(0);
    stored.write(lastFrames.getOrDefault(bucket, Frame.NONE).toBytes());
    scratch.codecs.compress(
        CompressionCodec.ZSTD, LEVEL, scratch.frame.data(), scratch.frame.size(), stored);
    space.claim(stored.size());
    Frame frame =
        new Frame(
            size,
            stored.size() - Frame.BYTES,
            scratch.frame.size(),
            checksum(stored.data(), stored.size()),
            batches.getMin(),
            batches.getMax());
    size += stored.size();
    for (int done = 0; done < stored.size(); ) {
      done += channel.write(piece(stored.data(), done, stored.size()), frame.offset + done);
    }
    lastFrames.put(bucket, frame);
    scratch.frame.resize(0);
  }

  /**
   * Visits at least the segments of the part, in no order. A segment is valid only during its
   * visit.
   */
  void forEach(int bucket, Spool.Part part, Scratch scratch, Consumer<Segment> visitor)
      throws IOException {
    for (Frame frame = lastFrames.getOrDefault(bucket, Frame.NONE); frame.offset >= 0; ) {
      boolean wanted = frame.lastBatch >= part.from() && frame.firstBatch < part.to();
      int length = Frame.BYTES + (wanted ? frame.compressedBytes : 0);
      scratch.compressed.resize(0);
      byte[] stored = scratch.compressed.reserve(length);
      int done = 0;
      for (int read = 0; done < length && read >= 0; done += read) {
        read = channel.read(piece(stored, done, length), frame.offset + done);
      }
      Frame previous = Frame.read(ByteBuffer.wrap(stored));
      if (done < length
          || previous.offset >= frame.offset
          || (wanted && checksum(stored, length) != frame.checksum)) {
        throw new IOException(
            "spilled rows in " + space.directory() + " did not read back as written");
      }
      scratch.frame.resize(0);
      scratch.codecs.decompress(
          CompressionCodec.ZSTD,
          stored,
          Frame.BYTES,
          frame.compressedBytes,
          wanted ? frame.bytes : 0,
          scratch.frame);
      for (int at = 0; at < scratch.frame.size(); ) {
        Segment segment = new Segment(scratch.frame.data(), at);
        visitor.accept(segment);
        at += segment.length();
      }
      frame = previous;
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
