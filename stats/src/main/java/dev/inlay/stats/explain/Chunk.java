package dev.inlay.stats.explain;

import dev.inlay.stats.workload.Constraint;
import dev.inlay.stats.workload.Interval;
import dev.inlay.table.Bounds;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.ColumnStatistics.Presence;
import dev.inlay.table.KeyOrder;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Value;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** One column of one row group. Reads each of its structures on first use, and keeps it. */
final class Chunk {
  private static final Set<Encoding> IDS =
      Set.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);
  private static final int MAX_STRUCTURE_BYTES = 128 << 20;

  private final SeekableInputStream in;
  private final ColumnChunk chunk;
  private final ColumnMetaData metadata;
  private final ParquetSchema.Leaf leaf;
  private final Decompressor decompressor;
  private @Nullable List<PageLocation> locations;
  private @Nullable ColumnIndex index;
  private @Nullable List<Value> dictionary;
  private @Nullable BlockSplitBloomFilter bloom;

  Chunk(
      SeekableInputStream in, RowGroup group, ParquetSchema.Leaf leaf, Decompressor decompressor) {
    this.in = in;
    this.chunk = group.getColumns().get(leaf.index());
    this.metadata = chunk.getMeta_data();
    this.leaf = leaf;
    this.decompressor = decompressor;
  }

  ParquetSchema.Leaf leaf() {
    return leaf;
  }

  long bytes() {
    return metadata.getTotal_compressed_size();
  }

  /** Its data pages, from the footer if that counts them. */
  long pages() throws IOException {
    if (metadata.isSetEncoding_stats()) {
      return dataPages().mapToLong(PageEncodingStats::getCount).sum();
    } else if (!locations().isEmpty()) {
      return locations().size();
    }
    long pages = 0;
    for (long at = start(); at < start() + bytes() && metadata.getNum_values() > 0; ) {
      in.seek(at);
      PageHeader header = Util.readPageHeader(in);
      pages += header.getType() == PageType.DICTIONARY_PAGE ? 0 : 1;
      at = in.getPos() + Math.max(0, header.getCompressed_page_size());
    }
    return pages;
  }

  /** Adds the footer's counts to its bounds. */
  ColumnStatistics statistics(Bounds bounds, boolean nanVoidsBounds) {
    var counts = metadata.getStatistics();
    Presence nulls =
        leaf.maxDefinition() == 0
            ? Presence.NONE
            : Presence.of(
                counts != null && counts.isSetNull_count() ? counts.getNull_count() : null);
    boolean noNaN =
        bounds == Bounds.Rangeless.EMPTY
            || (nanVoidsBounds
                && bounds instanceof Bounds.Range
                && counts != null
                && counts.isSetMax_value());
    Presence nans =
        counts != null && counts.isSetNan_count()
            ? Presence.of(counts.getNan_count())
            : noNaN ? Presence.NONE : Presence.UNKNOWN;
    return new ColumnStatistics(bounds, nulls, nans);
  }

  /**
   * Whether its dictionary or its bloom filter proves that no value passes. Nulls are in neither.
   */
  boolean lacks(Constraint constraint) throws IOException {
    KeyOrder order = leaf.type().order();
    if (isAllDictionary()) {
      return dictionary().stream()
          .noneMatch(
              value ->
                  (order.isFloating() && value.number() == KeyOrder.NAN)
                      ? constraint.nan()
                      : constraint.meets(Bounds.of(value, value)));
    } else if (constraint.kind() != Constraint.Kind.EQUALITY
        || !metadata.isSetBloom_filter_offset()) {
      return false;
    }
    if (bloom == null) {
      in.seek(metadata.getBloom_filter_offset());
      BloomFilterHeader header = Util.readBloomFilterHeader(in);
      bloom = new BlockSplitBloomFilter(read(header.getNumBytes()));
    }
    for (Interval point : constraint.intervals()) {
      if (point.low() == null || PlainValues.mayBeIn(bloom, point.low(), leaf)) {
        return false;
      }
    }
    return true;
  }

  /** Empty without an offset index. */
  List<PageLocation> locations() throws IOException {
    if (locations == null) {
      locations =
          chunk.isSetOffset_index_offset()
              ? Util.readOffsetIndex(at(chunk.getOffset_index_offset())).getPage_locations()
              : List.of();
    }
    return locations;
  }

  boolean hasPageIndex() {
    return chunk.isSetColumn_index_offset() && chunk.isSetOffset_index_offset();
  }

  /** The statistics of the page that holds a row. It needs a page index. */
  ColumnStatistics pageAt(long row, Presence chunkNans) throws IOException {
    if (index == null) {
      index = Util.readColumnIndex(at(chunk.getColumn_index_offset()));
    }
    int found =
        Collections.binarySearch(
            locations(),
            new PageLocation(0, 0, row),
            Comparator.comparingLong(PageLocation::getFirst_row_index));
    int page = found >= 0 ? found : -found - 2;
    if (index.getNull_pages().get(page)) {
      return ColumnStatistics.ALL_NULL;
    }
    return new ColumnStatistics(
        Bounds.of(bound(index.getMin_values().get(page)), bound(index.getMax_values().get(page))),
        Presence.of(index.isSetNull_counts() ? index.getNull_counts().get(page) : null),
        index.isSetNan_counts() ? Presence.of(index.getNan_counts().get(page)) : chunkNans);
  }

  private @Nullable Value bound(ByteBuffer buffer) {
    byte[] plain = new byte[buffer.remaining()];
    buffer.duplicate().get(plain);
    return leaf.type().order().value(plain);
  }

  private Stream<PageEncodingStats> dataPages() {
    return metadata.getEncoding_stats().stream()
        .filter(pages -> pages.getPage_type() != PageType.DICTIONARY_PAGE);
  }

  private boolean isAllDictionary() {
    List<Encoding> encodings =
        metadata.isSetEncoding_stats()
            ? dataPages().map(PageEncodingStats::getEncoding).toList()
            : metadata.getEncodings().stream()
                .filter(encoding -> encoding != Encoding.RLE && encoding != Encoding.BIT_PACKED)
                .toList();
    return !encodings.isEmpty() && IDS.containsAll(encodings);
  }

  private List<Value> dictionary() throws IOException {
    if (dictionary == null) {
      in.seek(start());
      PageHeader header = Util.readPageHeader(in);
      if (!header.isSetDictionary_page_header()) {
        throw new IOException("column " + leaf.name() + " lacks its dictionary");
      }
      byte[] page =
          decompressor.expand(
              metadata.getCodec(),
              read(header.getCompressed_page_size()),
              header.getUncompressed_page_size());
      dictionary =
          PlainValues.decode(page, header.getDictionary_page_header().getNum_values(), leaf);
    }
    return dictionary;
  }

  private long start() {
    long first = metadata.getDictionary_page_offset();
    return first > 0 && first < metadata.getData_page_offset()
        ? first
        : metadata.getData_page_offset();
  }

  private InputStream at(long offset) throws IOException {
    in.seek(offset);
    return new BufferedInputStream(in);
  }

  private byte[] read(int length) throws IOException {
    if (length < 0 || length > MAX_STRUCTURE_BYTES) {
      throw new IOException(
          "a dictionary or bloom filter of " + leaf.name() + " is corrupt or above 128 MiB");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
