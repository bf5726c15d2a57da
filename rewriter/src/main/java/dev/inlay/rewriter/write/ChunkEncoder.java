package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.KeyOrder;
import java.io.IOException;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Encodes column chunks, a page at a time. One per thread.
 *
 * <p>Pages have the first format and the plain or dictionary encoding, which every Parquet reader
 * knows. A chunk is all dictionary or all plain, since readers prune by a dictionary only if it
 * covers the whole chunk.
 */
public final class ChunkEncoder {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MAX_DICTIONARY_BYTES = 2 << 20;

  /** A dictionary of numbers pays if each is used this often. */
  private static final int LEAST_USES = 2;

  private final Codecs codecs;
  private final NumberDictionary numbers = new NumberDictionary();
  private final Batch page = new Batch();
  private final Buffer body = new Buffer();
  private final Buffer compressed = new Buffer();
  private long[] scratch = {};
  private int[] pageOfId = {};
  private int pageNumber;

  /** A dictionary size of 0 means the plain encoding. */
  private record Chunk(
      Physical physical,
      ChunkValues values,
      int dictionarySize,
      PageWriter writer,
      ChunkStatistics statistics) {}

  public ChunkEncoder(Codecs codecs) {
    this.codecs = codecs;
  }

  /**
   * Appends a chunk to its row group's bytes. The values must be spread, and are used up.
   *
   * @param order every row of the values once, as they are to be written
   * @param pageEnds where in the order pages end; a page that is too large is split further
   */
  public EncodedChunk encode(
      ColumnFormat format, ChunkValues values, int[] order, int[] pageEnds, Buffer out)
      throws IOException {
    Physical physical = format.physical();
    Batch batch = values.batch();
    PageWriter writer = new PageWriter(format, codecs, compressed, out);
    ChunkStatistics statistics = new ChunkStatistics(physical, countNans(physical, batch));
    int dictionarySize =
        physical.isText()
            ? writeTextDictionary(physical, values, writer)
            : writeNumberDictionary(physical, values, writer);
    Buffer bloomFilter =
        !format.bloomFilter() || physical.type() == Type.BOOLEAN
            ? null
            : physical.isText()
                ? BloomFilters.ofTexts(values.texts())
                : dictionarySize > 0
                    ? BloomFilters.ofNumbers(physical, numbers.values(), dictionarySize, true)
                    : BloomFilters.ofNumbers(
                        physical,
                        batch.values(),
                        batch.present() == 0 ? 0 : batch.entries(),
                        false);
    if (batch.rows() != pageEnds[pageEnds.length - 1]) {
      throw new IllegalStateException(
          "column " + physical.leaf().name() + " has other rows than its row group");
    }
    if (pageOfId.length < dictionarySize) {
      pageOfId = new int[Buffer.grown(dictionarySize)];
    }
    Chunk chunk = new Chunk(physical, values, dictionarySize, writer, statistics);
    for (int at = 0; at < pageEnds.length; at++) {
      writePages(chunk, order, at == 0 ? 0 : pageEnds[at - 1], pageEnds[at]);
    }
    ColumnMetaData metadata = writer.metadata();
    LogicalType logical = physical.leaf().element().getLogicalType();
    if (logical != null && logical.isSetGEOMETRY()) {
      GeometryBounds.addTo(metadata, values.texts());
    }
    return new EncodedChunk(metadata, writer.offsetIndex(), statistics, bloomFilter);
  }

  private static long countNans(Physical physical, Batch batch) {
    KeyOrder order = physical.order();
    long nans = 0;
    for (int at = order.isFloating() ? batch.entries() - 1 : -1; at >= 0; at--) {
      nans += order.number(batch.values()[at]) == KeyOrder.NAN && !batch.isNull(at) ? 1 : 0;
    }
    return nans;
  }

  private int writeNumberDictionary(Physical physical, ChunkValues values, PageWriter writer)
      throws IOException {
    Batch batch = values.batch();
    int limit = Math.min(batch.present() / LEAST_USES, MAX_DICTIONARY_BYTES / Long.BYTES);
    if (physical.type() == Type.BOOLEAN
        || limit == 0
        || !numbers.encode(batch.values(), batch.entries(), values.min(), values.max(), limit)) {
      return 0;
    }
    body.resize(0);
    physical.encode(numbers.values(), numbers.size(), body);
    writer.writeDictionary(body, numbers.size());
    return numbers.size();
  }

  private int writeTextDictionary(Physical physical, ChunkValues values, PageWriter writer)
      throws IOException {
    TextPool texts = values.texts();
    int uses = values.batch().present() / Math.max(1, texts.count());
    // A large dictionary slows selective reads, unless plain pages would be many times larger
    // still.
    if (!texts.isDistinct()
        || uses < LEAST_USES
        || texts.bytes().size() / Math.max(1, uses / 8) > MAX_DICTIONARY_BYTES) {
      return 0;
    }
    body.resize(0);
    for (int id = 0; id < texts.count(); id++) {
      appendText(physical, texts, id);
    }
    writer.writeDictionary(body, texts.count());
    return texts.count();
  }

  private void writePages(Chunk chunk, int[] order, int from, int to) throws IOException {
    if (from == to) {
      return;
    }
    page.gather(chunk.values.batch(), order, from, to);
    if (to - from > 1 && pageBytes(chunk) > MAX_PAGE_BYTES) {
      writePages(chunk, order, from, (from + to) >>> 1);
      writePages(chunk, order, (from + to) >>> 1, to);
      return;
    }
    if (scratch.length <= page.entries()) {
      scratch = new long[Buffer.grown(page.entries() + 1L)];
    }
    body.resize(0);
    appendLevels(page.repetitions(), chunk.physical.maxRepetition(), false);
    appendLevels(
        page.definitions(), chunk.physical.maxDefinition(), page.present() == page.entries());
    Extremes extremes = chunk.dictionarySize > 0 ? appendIds(chunk) : appendPlain(chunk);
    chunk.statistics.addPage(extremes, page.entries() - page.present());
    chunk.writer.writeData(body, page.entries(), to - from);
  }

  private long pageBytes(Chunk chunk) {
    if (chunk.dictionarySize > 0 || chunk.physical.width() > 0) {
      return (long) page.present()
          * (chunk.dictionarySize > 0 ? Short.BYTES : chunk.physical.width());
    }
    long bytes = 0;
    for (int at = 0; at < page.present(); at++) {
      bytes += Integer.BYTES + chunk.values.texts().length((int) page.values()[at]);
    }
    return bytes;
  }

  private void appendLevels(byte[] levels, int max, boolean allMax) {
    if (max == 0) {
      return;
    }
    body.writeInt(0);
    int start = body.size();
    if (allMax) {
      HybridEncoder.repeat(max, page.entries(), HybridEncoder.width(max), body);
    } else {
      for (int at = 0; at < page.entries(); at++) {
        scratch[at] = levels[at];
      }
      HybridEncoder.encode(scratch, page.entries(), HybridEncoder.width(max), body);
    }
    Buffer.putInt(body.data(), start - Integer.BYTES, body.size() - start);
  }

  private @Nullable Extremes appendIds(Chunk chunk) {
    int width = Math.max(1, HybridEncoder.width(chunk.dictionarySize - 1));
    body.write(width);
    HybridEncoder.encode(page.values(), page.present(), width, body);
    int distinct = collectDistinctIds(page.values(), page.present(), ++pageNumber);
    for (int at = 0; !chunk.physical.isText() && at < distinct; at++) {
      scratch[at] = numbers.values()[(int) scratch[at]];
    }
    return Extremes.of(chunk.physical, scratch, distinct, chunk.values.texts());
  }

  private int collectDistinctIds(long[] ids, int count, int stamp) {
    int distinct = 0;
    for (int at = 0; at < count; at++) {
      int id = (int) ids[at];
      if (pageOfId[id] != stamp) {
        pageOfId[id] = stamp;
        scratch[distinct++] = id;
      }
    }
    return distinct;
  }

  private @Nullable Extremes appendPlain(Chunk chunk) {
    if (chunk.physical.type() == Type.BOOLEAN) {
      HybridEncoder.pack(page.values(), 0, page.present(), 1, body);
    } else if (chunk.physical.isText()) {
      for (int at = 0; at < page.present(); at++) {
        appendText(chunk.physical, chunk.values.texts(), (int) page.values()[at]);
      }
    } else {
      chunk.physical.encode(page.values(), page.present(), body);
    }
    return Extremes.of(chunk.physical, page.values(), page.present(), chunk.values.texts());
  }

  private void appendText(Physical physical, TextPool texts, int id) {
    if (physical.width() > 0) {
      body.write(texts.data(), texts.from(id), physical.width());
    } else {
      body.resize(
          texts.copyWithLength(
              id, body.reserve((long) Integer.BYTES + texts.length(id)), body.size()));
    }
  }
}
