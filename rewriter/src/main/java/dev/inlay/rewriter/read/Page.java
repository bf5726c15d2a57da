package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * The decompressed body of one page. Some writers put 100 MB in one, so a page can be
 * <em>streamed</em>: decompressed only as far as {@link #require} asks, and forgotten as far as
 * {@link #slide} allows.
 */
final class Page {
  private static final int STREAM_STEP = 1 << 14;

  private final Buffer body = new Buffer();
  private final CRC32 checksum = new CRC32();
  private PageHeader header = new PageHeader();
  private int size;
  private Loader whole = () -> {};
  private @Nullable InputStream stored;
  private @Nullable InputStream decompressed;

  private interface Loader {
    void load() throws IOException;
  }

  /** Reads the body that follows a header and checks its checksum, if it has one. */
  void load(
      PageHeader newHeader, CompressionCodec codec, ChunkInput in, Codecs codecs, Buffer compressed)
      throws IOException {
    int levels = start(newHeader);
    int length = header.getCompressed_page_size();
    compressed.resize(0);
    byte[] raw = compressed.reserve(Math.min(length, in.available()));
    in.readFully(raw, 0, length);
    if (header.isSetCrc()) {
      checksum.update(raw, 0, length);
      checkSum();
    }
    body.write(raw, 0, levels);
    codecs.decompress(codecOfValues(codec), raw, levels, length - levels, size - levels, body);
  }

  /**
   * Nothing else may move {@code in} until the page is {@link #finish}ed, which checks its
   * checksum.
   */
  void stream(PageHeader newHeader, CompressionCodec codec, ChunkInput in, Codecs codecs)
      throws IOException {
    int levels = start(newHeader);
    long from = in.position();
    whole =
        () -> {
          in.select(from, newHeader.getCompressed_page_size());
          load(newHeader, codec, in, codecs, new Buffer());
        };
    stored = header.isSetCrc() ? new CheckedInputStream(in, checksum) : in;
    body.resize(stored.readNBytes(body.reserve(levels), 0, levels));
    decompressed = Codecs.stream(codecOfValues(codec), stored);
  }

  /** Call once every value is read. */
  void finish() throws IOException {
    if (stored != null && decompressed != null) {
      if (body.size() + decompressed.transferTo(OutputStream.nullOutputStream()) != size) {
        throw new IOException("a page does not decompress to the size in its header");
      }
      stored.transferTo(OutputStream.nullOutputStream());
      checkSum();
      close();
    }
  }

  private void checkSum() throws IOException {
    if (header.isSetCrc() && (int) checksum.getValue() != header.getCrc()) {
      throw new IOException("a page fails its checksum");
    }
  }

  /**
   * Returns how many bytes precede the compressed part: the second page format leaves its levels
   * uncompressed.
   */
  private int start(PageHeader newHeader) throws IOException {
    close();
    header = newHeader;
    checksum.reset();
    body.resize(0);
    size = header.getUncompressed_page_size();
    DataPageHeaderV2 v2 = header.getData_page_header_v2();
    int levels =
        v2 == null
            ? 0
            : v2.getRepetition_levels_byte_length() + v2.getDefinition_levels_byte_length();
    if (levels < 0 || levels > Math.min(size, header.getCompressed_page_size())) {
      throw new IOException("a page header is corrupt");
    }
    return levels;
  }

  private CompressionCodec codecOfValues(CompressionCodec codec) {
    DataPageHeaderV2 v2 = header.getData_page_header_v2();
    return v2 != null && !v2.isIs_compressed() ? CompressionCodec.UNCOMPRESSED : codec;
  }

  /** Makes these bytes the body. */
  void replace(Buffer bytes) throws IOException {
    finish();
    body.resize(0);
    body.write(bytes.data(), 0, bytes.size());
    size = bytes.size();
  }

  int size() {
    return size;
  }

  /** Returns the body, valid up to {@code end}, or throws if the page is shorter. */
  byte[] require(long end) throws IOException {
    if (end > body.size()) {
      decompressTo(end);
    }
    return body.data();
  }

  /**
   * Lets go of the bytes before a position, if that saves memory. Returns how far all positions
   * move down.
   */
  int slide(int position) {
    if (decompressed == null || position < STREAM_STEP || position > body.size()) {
      return 0;
    }
    forget(position);
    return position;
  }

  private void forget(int bytes) {
    System.arraycopy(body.data(), bytes, body.data(), 0, body.size() - bytes);
    body.resize(body.size() - bytes);
    size -= bytes;
  }

  private void decompressTo(long end) throws IOException {
    if (decompressed != null && end <= size) {
      int more = (int) Math.min(size, end + STREAM_STEP) - body.size();
      try {
        body.resize(body.size() + decompressed.readNBytes(body.reserve(more), body.size(), more));
      } catch (IOException e) {
        // Some Snappy writers refer further back than a stream remembers. A page that is corrupt
        // fails again here.
        int forgotten = header.getUncompressed_page_size() - size;
        whole.load();
        forget(forgotten);
      }
    }
    if (end > body.size()) {
      throw new IOException("a page is shorter than its values");
    }
  }

  void close() throws IOException {
    if (decompressed != null) {
      decompressed.close();
      decompressed = null;
    }
  }
}
