package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.KeyOrder;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Encodes column chunks, a page at a time, in the first page format. One per thread.
 *
 * <p>A chunk is all dictionary or not at all, since readers prune by a dictionary only if it covers
 * the whole chunk.
 */
public final class ChunkEncoder {

  private static final int MAX_DICTIONARY_BYTES = 2 << 20;

  /** No dictionary pays unless its values are used this often. */
  private static final int LEAST_USES = 2;

  /** A dictionary of numbers that are used less often than this must win a trial. */
  private static final int SURE_USES = 5;

  private static final int TRIAL_ROWS = 8192;

  /** About what one integer takes in a compressed, sorted dictionary. */
  private static final int DICTIONARY_ENTRY_BITS = 16;

  private final Codecs codecs;
  private final NumberDictionary numbers = new NumberDictionary();
  private final StyleChooser styles = new StyleChooser();
  private final PageEncoder encoder = new PageEncoder();
  private final DistinctIds distinct = new DistinctIds();
  private final Batch page = new Batch();
  private final Buffer compressed = new Buffer();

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
    if (values.batch().rows() != pageEnds[pageEnds.length - 1]) {
      throw new IllegalStateException(
          "column " + format.physical().leaf().name() + " has other rows than its row group");
    }
    Chunk chunk = new Chunk(format, values, order, out);
    for (int at = 0; at < pageEnds.length; at++) {
      chunk.writePages(at == 0 ? 0 : pageEnds[at - 1], pageEnds[at]);
    }
    return chunk.finish();
  }

  private static long countNans(KeyOrder order, Batch batch) {
    long nans = 0;
    for (int at = 0; order.isFloating() && at < batch.entries(); at++) {
      nans += order.number(batch.values()[at]) == KeyOrder.NAN && !batch.isNull(at) ? 1 : 0;
    }
    return nans;
  }

  /**
   * The most distinct numbers for which ids and dictionary together are smaller than the numbers.
   */
  private static int dictionaryLimit(ColumnFormat format, ChunkValues values) {
    long count = values.batch().present();
    long limit =
        format.physical().type() == Type.BOOLEAN
            ? 0
            : Math.min(
                count / LEAST_USES,
                Objects.requireNonNullElse(format.chunks().dictionaryBytes(), MAX_DICTIONARY_BYTES)
                    / Long.BYTES);
    // Differences take a bit more than the range; a codec leaves a few more of plain numbers.
    int valueBits =
        Long.SIZE
            - Long.numberOfLeadingZeros(values.max() - values.min())
            + (Style.takesDeltas(format, values) ? 1 : 4);
    long paying = 0;
    for (int idBits = 0; idBits < Math.min(valueBits, Integer.SIZE); idBits++) {
      paying =
          Math.max(
              paying, Math.min(1L << idBits, count * (valueBits - idBits) / DICTIONARY_ENTRY_BITS));
    }
    return (int) Math.min(limit, paying);
  }

  private final class Chunk {
    private final ColumnFormat format;
    private final Physical physical;
    private final ChunkValues values;
    private final int[] order;
    private final PageWriter writer;
    private final ChunkStatistics statistics;

    /** 0 without a dictionary. */
    private int dictionarySize;

    private @Nullable Style style;

    Chunk(ColumnFormat format, ChunkValues values, int[] order, Buffer out) throws IOException {
      this.format = format;
      this.values = values;
      this.order = order;
      physical = format.physical();
      writer = new PageWriter(format, codecs, compressed, out);
      statistics =
          new ChunkStatistics(
              physical, format.chunks().statistics(), countNans(physical.order(), values.batch()));
      dictionarySize =
          physical.isText() ? textDictionarySize(values) : numberDictionarySize(format, values);
      if (!physical.isText()
          && dictionarySize > values.batch().present() / SURE_USES
          && !dictionaryPays()) {
        numbers.decode(values.batch().values(), values.batch().entries());
        dictionarySize = 0;
      }
      if (dictionarySize > 0) {
        style = Style.DICTIONARY_IDS;
        writer.writeDictionary(
            encoder.dictionary(physical, numbers.values(), dictionarySize, values.texts()),
            dictionarySize);
      }
    }

    /**
     * Compares the first rows as ids, with their share of the dictionary, and as numbers in their
     * best style.
     */
    private boolean dictionaryPays() throws IOException {
      page.gather(values.batch(), order, 0, Math.min(values.batch().rows(), TRIAL_ROWS));
      double share = (double) page.present() / values.batch().present();
      double asIds =
          writer.compress(body(Style.DICTIONARY_IDS), false)
              + share
                  * writer.compress(
                      encoder.dictionary(
                          physical, numbers.values(), dictionarySize, values.texts()),
                      true);
      numbers.decode(page.values(), page.present());
      Style rival = chooseStyle();
      return asIds * StyleChooser.WORTHWHILE <= writer.compress(body(rival), rival.thorough);
    }

    private Style chooseStyle() throws IOException {
      return styles.choose(
          physical.leaf().path(),
          Style.candidates(format, values),
          page.present(),
          tried -> writer.compress(body(tried), tried.thorough));
    }

    private int numberDictionarySize(ColumnFormat column, ChunkValues chunk) {
      int limit = dictionaryLimit(column, chunk);
      return limit > 0
              && numbers.encode(
                  chunk.batch().values(), chunk.batch().entries(), chunk.min(), chunk.max(), limit)
          ? numbers.size()
          : 0;
    }

    private int textDictionarySize(ChunkValues chunk) {
      TextPool texts = chunk.texts();
      Batch batch = chunk.batch();
      Integer limit = format.chunks().dictionaryBytes();
      if (!texts.isDistinct()
          || texts.count() == 0
          || (limit != null && texts.bytes().size() > limit)) {
        return 0;
      } else if (texts.bytes().size() <= MAX_DICTIONARY_BYTES
          && batch.present() / texts.count() >= LEAST_USES) {
        return texts.count();
      }
      // A large dictionary slows selective reads, unless plain pages would be several times larger
      // still.
      double plainBytes =
          (double) texts.bytesWithLengths(batch.values(), batch.entries())
              * batch.present()
              / batch.entries();
      return plainBytes >= (double) SURE_USES * texts.bytes().size() ? texts.count() : 0;
    }

    void writePages(int from, int to) throws IOException {
      if (from == to) {
        return;
      }
      page.gather(values.batch(), order, from, to);
      if (to - from > format.chunks().pageRows()
          || (to - from > 1 && pageBytes() > format.chunks().pageBytes())) {
        writePages(from, (from + to) >>> 1);
        writePages((from + to) >>> 1, to);
        return;
      }
      if (style == null) {
        style = chooseStyle();
      }
      writer.writeData(body(style), style, page.entries(), to - from);
      statistics.addPage(
          dictionarySize > 0
              ? extremesOfIds()
              : Extremes.of(physical, page.values(), page.present(), values.texts()),
          page.entries() - page.present());
    }

    private Buffer body(Style chosen) {
      return encoder.data(physical, page, values.texts(), chosen, dictionarySize);
    }

    private long pageBytes() {
      if (dictionarySize > 0 || physical.width() > 0) {
        return (long) page.present() * (dictionarySize > 0 ? Short.BYTES : physical.width());
      }
      return values.texts().bytesWithLengths(page.values(), page.present());
    }

    private @Nullable Extremes extremesOfIds() {
      long[] ids = page.values();
      int count = distinct.keepDistinct(ids, page.present(), dictionarySize);
      if (!physical.isText()) {
        numbers.decode(ids, count);
      }
      return Extremes.of(physical, ids, count, values.texts());
    }

    EncodedChunk finish() throws IOException {
      Batch batch = values.batch();
      Buffer bloomFilter =
          !format.bloomFilter() || physical.type() == Type.BOOLEAN
              ? null
              : physical.isText()
                  ? BloomFilters.ofTexts(format, values.texts())
                  : dictionarySize > 0
                      ? BloomFilters.ofNumbers(format, numbers.values(), dictionarySize, true)
                      : BloomFilters.ofNumbers(
                          format,
                          batch.values(),
                          batch.present() == 0 ? 0 : batch.entries(),
                          false);
      ColumnMetaData metadata = writer.metadata();
      LogicalType logical = physical.leaf().element().getLogicalType();
      if (logical != null && logical.isSetGEOMETRY()) {
        GeometryBounds.addTo(metadata, values.texts());
      }
      return new EncodedChunk(metadata, writer.offsetIndex(), statistics, bloomFilter);
    }
  }
}
