package dev.inlay.rewriter.read;

import static java.util.Objects.requireNonNull;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.ByteRange;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Projection;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Reads one leaf column of consecutive row groups, as their projections give it, into {@link
 * Batch}es. It holds one page and one dictionary, and is reused from column to column so that its
 * buffers are too.
 */
public final class ColumnReader {
  /** A smaller page is decompressed whole even when only its start is wanted. */
  private static final int SAMPLED_PAGE_BYTES = 1 << 16;

  /** No honest page header claims more than this and more than its whole chunk. */
  private static final int PLAUSIBLE_PAGE_BYTES = 1 << 26;

  private final Codecs codecs;
  private final Buffer compressed;
  private final SharedTexts shared;
  private final long wholePageBytes;
  private final Page page = new Page();
  private final Levels repetitions = new Levels(page);
  private final Levels definitions = new Levels(page);
  private final ValueDecoder values;
  private Iterator<OpenRowGroup> rowGroups = Collections.emptyIterator();
  private @Nullable Physical physical;
  private @Nullable OpenRowGroup rowGroup;
  private long rowsLeft;
  private @Nullable Chunk chunk;
  private boolean partial;
  private int entry;
  private int pageEntries;

  private static final class Chunk {
    final Physical physical;
    final ColumnMetaData metadata;
    final ChunkInput in;
    long nextPage;
    long entriesLeft;

    Chunk(OpenRowGroup source, ParquetSchema.Leaf stored, Physical column) {
      // Shared texts are pooled by the index of the new leaf.
      physical =
          Physical.readAs(
              new ParquetSchema.Leaf(
                  column.leaf().index(),
                  stored.path(),
                  stored.element(),
                  stored.type(),
                  stored.maxRepetition(),
                  stored.maxDefinition()),
              column.type());
      metadata = source.rowGroup().getColumns().get(stored.index()).getMeta_data();
      in = new ChunkInput(source.stream(), source.file().bytes());
      nextPage = ByteRange.of(source.rowGroup().getColumns().get(stored.index())).from();
      entriesLeft = metadata.getNum_values();
    }
  }

  /**
   * The buffers belong to one thread, whose readers may share them.
   *
   * @param wholePageBytes a larger page is streamed, which is slower
   */
  public ColumnReader(Codecs codecs, Buffer compressed, SharedTexts shared, long wholePageBytes) {
    this.wholePageBytes = wholePageBytes;
    this.codecs = codecs;
    this.compressed = compressed;
    this.shared = shared;
    values = new ValueDecoder(page, shared);
  }

  /** Starts on a column. If only its first rows will be read, little more than those is fetched. */
  public void open(Physical column, List<OpenRowGroup> sources, boolean firstRowsOnly) {
    physical = column;
    rowGroups = sources.iterator();
    partial = firstRowsOnly;
    rowsLeft = 0;
    entry = 0;
    pageEntries = 0;
    values.startColumn();
  }

  /** Replaces the batch's content by the next rows, with dense values. */
  public void read(int rows, Batch batch) {
    Physical column = requireNonNull(physical);
    batch.reset(column.maxRepetition(), column.maxDefinition());
    batch.reserve(rows);
    values.startBatch();
    try {
      for (int left = rows; left > 0; ) {
        while (rowsLeft == 0) {
          nextRowGroup(column);
        }
        int take = (int) Math.min(left, rowsLeft);
        readFromRowGroup(column, take, batch);
        left -= take;
      }
    } catch (InlayException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  /** The pool that holds a text of the latest batch. */
  public TextPool pool(long value) {
    return value < 0 ? values.localTexts() : shared.pool(requireNonNull(physical).leaf().index());
  }

  /** A text's id in its {@link #pool}. */
  public static int id(long value) {
    return (int) (value < 0 ? ~value : value);
  }

  /** Frees what a streamed page holds outside the heap. */
  public void finish() throws IOException {
    page.close();
  }

  private void nextRowGroup(Physical column) {
    rowGroup = rowGroups.next();
    rowsLeft = rowGroup.rowGroup().getNum_rows();
    ParquetSchema.Leaf stored = rowGroup.projection().sources().get(column.leaf().index()).stored();
    chunk = stored == null ? null : new Chunk(rowGroup, stored, column);
    values.startChunk();
  }

  private void readFromRowGroup(Physical column, int rows, Batch batch) throws IOException {
    OpenRowGroup open = requireNonNull(rowGroup);
    Projection.Source source = open.projection().sources().get(column.leaf().index());
    long position = open.firstRow() + open.rowGroup().getNum_rows() - rowsLeft;
    int firstValue = batch.present();
    rowsLeft -= rows;
    Chunk current = chunk;
    if (current == null) {
      FilledValues.append(source, column, rows, batch, values.localTexts());
    } else {
      readFromChunk(current, rows, batch);
      if (current.physical.type() == Type.FLOAT && column.type() == Type.DOUBLE) {
        FilledValues.widenFloats(batch.values(), firstValue, batch.present());
      }
    }
    if (source instanceof Projection.Inherited inherited) {
      FilledValues.inherit(inherited, position, rows, batch);
    }
  }

  /**
   * A row may go on in the next page, so one is whole only when another starts or the chunk ends.
   */
  private void readFromChunk(Chunk current, int rows, Batch batch) throws IOException {
    int toStart = rows;
    while ((toStart > 0 || batch.isRepeated())
        && (entry < pageEntries || current.entriesLeft > 0)) {
      if (entry == pageEntries) {
        nextPage(current);
      }
      int end = entry;
      if (batch.isRepeated()) {
        if (toStart == rows && repetitions.get(entry) != 0) {
          throw new IOException("a row group starts in the middle of a row");
        }
        for (; end < pageEntries && (toStart > 0 || repetitions.get(end) != 0); end++) {
          toStart -= (repetitions.get(end) - 1) >>> 31;
        }
      } else {
        end += Math.min(toStart, pageEntries - entry);
        toStart -= end - entry;
      }
      append(current.physical, end, batch);
      if (end < pageEntries) {
        break;
      }
    }

    if (toStart > 0 || (rowsLeft == 0 && (entry < pageEntries || current.entriesLeft != 0))) {
      throw new IOException("a column does not have the rows that the footer says");
    }
  }

  private void append(Physical stored, int end, Batch batch) throws IOException {
    int present = definitions.countMax(entry, end);
    batch.reserve(end - entry);
    if (batch.isRepeated()) {
      repetitions.copy(entry, end, batch.repetitions(), batch.entries());
    }
    if (present < end - entry) {
      definitions.copy(entry, end, batch.definitions(), batch.entries());
    }
    values.read(stored, batch.values(), batch.present(), present, false);
    batch.advance(end - entry, present);
    entry = end;
    if (entry == pageEntries) {
      page.finish();
    }
  }

  private void nextPage(Chunk current) throws IOException {
    while (true) {
      current.in.select(current.nextPage, Long.MAX_VALUE);
      PageHeader header = Util.readPageHeader(current.in);
      int size = header.getUncompressed_page_size();
      if (size < 0
          || size > Math.max(PLAUSIBLE_PAGE_BYTES, current.metadata.getTotal_uncompressed_size())) {
        throw new IOException("a page header is corrupt");
      }
      current.in.select(current.in.position(), header.getCompressed_page_size());
      current.nextPage = current.in.position() + header.getCompressed_page_size();
      int count =
          header.isSetData_page_header()
              ? header.getData_page_header().getNum_values()
              : header.isSetData_page_header_v2()
                  ? header.getData_page_header_v2().getNum_values()
                  : 0;
      if (header.isSetDictionary_page_header()) {
        page.load(header, current.metadata.getCodec(), current.in, codecs, compressed);
        values.readDictionary(current.physical, header.getDictionary_page_header().getNum_values());
      } else if (count < 0 || count > current.entriesLeft) {
        throw new IOException("a page has more values than the footer says");
      } else if (count > 0) {
        current.entriesLeft -= count;
        startPage(current, header, count);
        return;
      }
    }
  }

  private void startPage(Chunk current, PageHeader header, int count) throws IOException {
    Physical column = current.physical;
    CompressionCodec codec = current.metadata.getCodec();
    boolean large =
        header.getUncompressed_page_size() > wholePageBytes
            || (partial && header.getCompressed_page_size() > SAMPLED_PAGE_BYTES);
    if (large && Codecs.streams(codec)) {
      page.stream(header, codec, current.in, codecs);
    } else {
      page.load(header, codec, current.in, codecs, compressed);
    }
    DataPageHeader v1 = header.getData_page_header();
    DataPageHeaderV2 v2 = header.getData_page_header_v2();
    int at;
    if (v1 != null) {
      at = repetitions.read(v1.getRepetition_level_encoding(), 0, count, column.maxRepetition());
      at = definitions.read(v1.getDefinition_level_encoding(), at, count, column.maxDefinition());
    } else {
      at =
          repetitions.read(0, v2.getRepetition_levels_byte_length(), count, column.maxRepetition());
      at =
          definitions.read(
              at, at + v2.getDefinition_levels_byte_length(), count, column.maxDefinition());
    }
    values.startPage(
        column,
        v1 != null ? v1.getEncoding() : v2.getEncoding(),
        at,
        definitions.countMax(0, count));
    entry = 0;
    pageEntries = count;
  }

  private InlayException unreadable(Exception cause) {
    String reason =
        cause instanceof IOException && cause.getCause() == null
            ? cause.getMessage()
            : "a page is corrupt";
    return InlayException.unreadable(
        requireNonNull(rowGroup).file().path(),
        "in column " + requireNonNull(physical).leaf().name() + ", " + reason,
        cause);
  }
}
