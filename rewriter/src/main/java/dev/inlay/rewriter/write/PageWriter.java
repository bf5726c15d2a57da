package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Compresses, checksums and frames the pages of one chunk, and keeps count for its metadata. */
final class PageWriter {
  /** The first levels that find the short matches between fixed-width values. */
  private static final Map<CompressionCodec, Integer> THOROUGH_LEVELS =
      Map.of(CompressionCodec.ZSTD, 3, CompressionCodec.GZIP, 5);

  private final ColumnFormat format;
  private final Codecs codecs;
  private final Buffer compressed;
  private final Buffer out;
  private final CRC32 checksum = new CRC32();
  private final int start;
  private final List<PageLocation> pages = new ArrayList<>();
  private Encoding encoding = Encoding.PLAIN;
  private long uncompressedBytes;
  private long entries;
  private long rows;

  PageWriter(ColumnFormat format, Codecs codecs, Buffer compressed, Buffer out) {
    this.format = format;
    this.codecs = codecs;
    this.compressed = compressed;
    this.out = out;
    start = out.size();
  }

  /** Comes first, if at all. */
  void writeDictionary(Buffer body, int count) throws IOException {
    compress(body, !format.physical().isText());
    write(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN)),
        body);
  }

  void writeData(Buffer body, Style style, int pageEntries, int pageRows) throws IOException {
    encoding = style.encoding;
    compress(body, style.thorough);
    int offset = out.size();
    write(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE)),
        body);
    pages.add(new PageLocation(offset, out.size() - offset, rows));
    entries += pageEntries;
    rows += pageRows;
  }

  static boolean canBeThorough(ColumnFormat format) {
    return format.level() == null && THOROUGH_LEVELS.containsKey(format.codec());
  }

  /** Returns the compressed size. */
  int compress(Buffer body, boolean thorough) throws IOException {
    Integer level =
        thorough && canBeThorough(format) ? THOROUGH_LEVELS.get(format.codec()) : format.level();
    compressed.resize(0);
    codecs.compress(format.codec(), level, body.data(), body.size(), compressed);
    return compressed.size();
  }

  private void write(PageHeader header, Buffer body) throws IOException {
    checksum.reset();
    checksum.update(compressed.data(), 0, compressed.size());
    int headerStart = out.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(body.size())
            .setCompressed_page_size(compressed.size())
            .setCrc((int) checksum.getValue()),
        out);
    uncompressedBytes += (long) out.size() - headerStart + body.size();
    out.write(compressed.data(), 0, compressed.size());
  }

  OffsetIndex offsetIndex() {
    return new OffsetIndex(pages);
  }

  ColumnMetaData metadata() {
    ColumnMetaData metadata =
        new ColumnMetaData(
            format.physical().type(),
            encoding == Encoding.RLE_DICTIONARY
                ? List.of(Encoding.PLAIN, Encoding.RLE, encoding)
                : List.of(Encoding.RLE, encoding),
            format.physical().leaf().path(),
            format.codec(),
            entries,
            uncompressedBytes,
            (long) out.size() - start,
            pages.get(0).getOffset());
    if (encoding == Encoding.RLE_DICTIONARY) {
      metadata.setDictionary_page_offset(start);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
    }
    metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, pages.size()));
    return metadata;
  }
}
