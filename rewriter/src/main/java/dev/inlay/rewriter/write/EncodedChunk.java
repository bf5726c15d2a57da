package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/**
 * What describes one column chunk. Its offsets count from the start of its row group until {@link
 * ParquetOutput} places it.
 */
public final class EncodedChunk {
  final ColumnMetaData metadata;
  final OffsetIndex offsetIndex;
  final @Nullable ColumnIndex columnIndex;
  final @Nullable Extremes extremes;
  final @Nullable Buffer bloomFilter;

  EncodedChunk(
      ColumnMetaData metadata,
      OffsetIndex offsetIndex,
      ChunkStatistics statistics,
      @Nullable Buffer bloomFilter) {
    this.metadata = metadata.setStatistics(statistics.footerStatistics());
    this.offsetIndex = offsetIndex;
    this.columnIndex = statistics.columnIndex();
    this.extremes = statistics.extremes();
    this.bloomFilter = bloomFilter;
  }

  void moveBy(long bytes) {
    metadata.setData_page_offset(metadata.getData_page_offset() + bytes);
    if (metadata.isSetDictionary_page_offset()) {
      metadata.setDictionary_page_offset(metadata.getDictionary_page_offset() + bytes);
    }
    offsetIndex.getPage_locations().forEach(page -> page.setOffset(page.getOffset() + bytes));
  }
}
