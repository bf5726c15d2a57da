package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * The decompressed body of one page. A lazy page is decompressed only as far as {@link #require}
 * asks.
 */
final class Page {
  private static final int LAZY_STEP = 1 << 14;

  private final Buffer body = new Buffer();
  private final CRC32 checksum = new CRC32();
  private int size;
  private @Nullable InputStream rest;

  /** Reads the body that follows a header and checks its checksum, if it has one. */
  void load(
      PageHeader header, CompressionCodec codec, ChunkInput in, Codecs codecs, Buffer compressed)
      throws IOException {
    int length = header.getCompressed_page_size();
    compressed.resize(0);
    byte[] raw = compressed.reserve(Math.min(length, in.available()));
    in.readFully(raw, 0, length);
    if (header.isSetCrc()) {
      checksum.reset();
      checksum.update(raw, 0, length);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw new IOException("a page fails its checksum");
      }
    }
    int levels = start(header);
    body.write(raw, 0, levels);
    codecs.decompress(
        codecOfValues(header, codec), raw, levels, length - levels, size - levels, body);
  }

  /**
   * Nothing else may move {@code in} until the next page is loaded. The checksum, which covers all
   * of it, is not checked.
   */
  void loadLazily(PageHeader header, CompressionCodec codec, ChunkInput in) throws IOException {
    int levels = start(header);
    in.readFully(body.reserve(levels), 0, levels);
    body.resize(levels);
    rest = Codecs.stream(codecOfValues(header, codec), in);
  }

  /**
   * Returns how many bytes precede the compressed part: the second page format leaves its levels
   * uncompressed.
   */
  private int start(PageHeader header) throws IOException {
    close();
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

  private static CompressionCodec codecOfValues(PageHeader header, CompressionCodec codec) {
    DataPageHeaderV2 v2 = header.getData_page_header_v2();
    return v2 != null && !v2.isIs_compressed() ? CompressionCodec.UNCOMPRESSED : codec;
  }

  /** Makes these bytes the body. */
  void replace(Buffer bytes) {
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

  private void decompressTo(long end) throws IOException {
    if (rest != null && end <= size) {
      int more = (int) Math.min(size, end + LAZY_STEP) - body.size();
      body.resize(body.size() + rest.readNBytes(body.reserve(more), body.size(), more));
    }
    if (end > body.size()) {
      throw new IOException("a page is shorter than its values");
    }
  }

  void close() throws IOException {
    if (rest != null) {
      rest.close();
      rest = null;
    }
  }
}
