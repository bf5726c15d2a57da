package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import java.io.IOException;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the values of one column's pages. A text becomes its id in the shared pool, or the
 * complement of its id in the local one.
 */
final class ValueDecoder {
  private enum Source {
    PLAIN,
    BITS,
    DICTIONARY,
    DELTAS
  }

  private final Page page;
  private final HybridDecoder runs;
  private final RareEncodings rare = new RareEncodings();
  private final TextPool local = new TextPool();
  private final SharedTexts shared;
  private final int[] hashes = new int[TextPool.PREFETCH];
  private final int[] textStarts = new int[TextPool.PREFETCH];
  private final int[] textLengths = new int[TextPool.PREFETCH];
  private long[] dictionary = {};
  private int dictionarySize;
  private int localInDictionary;
  private Source source = Source.PLAIN;
  private int position;
  private final DeltaDecoder deltas;
  private final Buffer plain = new Buffer();
  private long[] decoded = {};

  ValueDecoder(Page page, SharedTexts shared) {
    this.page = page;
    this.shared = shared;
    runs = new HybridDecoder(page);
    deltas = new DeltaDecoder(page);
  }

  TextPool localTexts() {
    return local;
  }

  void startColumn() {
    localInDictionary = 0;
  }

  void startChunk() {
    dictionarySize = 0;
  }

  /** Frees the local texts of the batches before, except a dictionary's. */
  void startBatch() {
    local.truncate(localInDictionary);
  }

  void readDictionary(Physical physical, int count) throws IOException {
    if (count < 0 || count > (long) page.size() * Byte.SIZE) {
      throw new IOException("a dictionary page is corrupt");
    }
    if (dictionary.length < count) {
      dictionary = new long[Buffer.grown(count)];
    }
    startPage(physical, Encoding.PLAIN, 0, count);
    read(physical, dictionary, 0, count, true);
    dictionarySize = count;
    localInDictionary = local.count();
  }

  void startPage(Physical physical, @Nullable Encoding encoding, int from, int count)
      throws IOException {
    position = from;
    source = Source.PLAIN;
    if (count == 0) {
      return;
    } else if (encoding == null) {
      throw new IOException("a page has an encoding that Inlay does not know");
    }
    switch (encoding) {
      case PLAIN -> {
        if (physical.type() == Type.BOOLEAN) {
          source = Source.BITS;
          runs.startBits(from);
        }
      }
      case RLE -> {
        source = Source.BITS;
        runs.start(from + Integer.BYTES, page.size(), 1);
        if (physical.type() != Type.BOOLEAN) {
          throw new IOException("a page has an encoding that its type rules out");
        }
      }
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
        source = Source.DICTIONARY;
        runs.start(from + 1, page.size(), page.require(from + 1L)[from] & 0xFF);
      }
      case DELTA_BINARY_PACKED -> {
        if (physical.type() != Type.INT32 && physical.type() != Type.INT64) {
          throw new IOException("a page has an encoding that its type rules out");
        }
        source = Source.DELTAS;
        decoded = deltas.decode(from, count);
        position = 0;
      }
      case DELTA_LENGTH_BYTE_ARRAY -> {
        if (physical.type() != Type.BYTE_ARRAY) {
          throw new IOException("a page has an encoding that its type rules out");
        }
        interleave(deltas.decode(from, count), count);
        position = 0;
      }
      default -> {
        rare.toPlain(page, from, count, encoding.name(), physical);
        position = 0;
      }
    }
  }

  /** Makes the page plain, by putting each length before its text. */
  private void interleave(long[] lengths, int count) throws IOException {
    byte[] texts = page.require(page.size());
    int at = deltas.position();
    plain.resize(0);
    for (int text = 0; text < count; text++) {
      int length = (int) lengths[text];
      if (length < 0 || length > page.size() - at) {
        throw new IOException("a page is shorter than its values");
      }
      plain.writeInt(length);
      plain.write(texts, at, length);
      at += length;
    }
    page.replace(plain);
  }

  private void copyDecoded(long[] values, int from, int count, int unusedBits) {
    for (int at = 0; at < count; at++) {
      values[from + at] = decoded[position + at] << unusedBits >> unusedBits;
    }
    position += count;
  }

  void read(Physical physical, long[] values, int from, int count, boolean isDictionary)
      throws IOException {
    if (source == Source.DELTAS) {
      copyDecoded(values, from, count, Long.SIZE - Byte.SIZE * physical.width());
      return;
    } else if (source != Source.PLAIN) {
      runs.slide();
      runs.read(values, from, count);
      if (source == Source.DICTIONARY) {
        lookUp(values, from, from + count);
      }
      return;
    }
    position -= page.slide(position);
    if (physical.isText()) {
      readTexts(physical, values, from, from + count, isDictionary);
    } else {
      long end = position + (long) count * physical.width();
      physical.decode(page.require(end), position, values, from, count);
      position = (int) end;
    }
  }

  private void lookUp(long[] values, int from, int to) throws IOException {
    for (int at = from; at < to; at++) {
      long id = values[at];
      if (id >= dictionarySize) {
        throw new IOException("a page refers to a value that its dictionary lacks");
      }
      values[at] = dictionary[(int) id];
    }
  }

  private void readTexts(Physical physical, long[] values, int from, int to, boolean isDictionary)
      throws IOException {
    TextPool pool = shared.pool(physical.leaf().index());
    int at = from;
    while (at < to && (physical.width() > 0 || !pool.isDeclining())) {
      int count = Math.min(TextPool.PREFETCH, to - at);
      hashTexts(physical.width(), count);
      pool.prefetch(hashes, count);
      shareTexts(pool, values, at, count, isDictionary);
      at += count;
    }
    copyTexts(values, at, to);
  }

  private void hashTexts(int width, int count) throws IOException {
    for (int at = 0; at < count; at++) {
      int length = width > 0 ? width : nextLength();
      hashes[at] = TextPool.hash(page.require((long) position + length), position, length);
      textStarts[at] = position;
      textLengths[at] = length;
      position += length;
    }
  }

  private void shareTexts(TextPool pool, long[] values, int from, int count, boolean isDictionary)
      throws IOException {
    byte[] data = page.require(position);
    for (int at = 0; at < count; at++) {
      int id =
          pool.isDeclining()
              ? TextPool.DECLINED
              : shared.share(pool, data, textStarts[at], textLengths[at], hashes[at], isDictionary);
      values[from + at] =
          id != TextPool.DECLINED ? id : ~local.add(data, textStarts[at], textLengths[at]);
    }
  }

  /** Texts that do not repeat are copied in one piece. */
  private void copyTexts(long[] values, int from, int to) throws IOException {
    int start = position;
    for (int at = from; at < to; at++) {
      int length = nextLength();
      position += length;
      values[at] = ~(local.count() + at - from);
    }
    local.addAll(page.require(position), start, position, to - from);
  }

  private int nextLength() throws IOException {
    int length = Buffer.getInt(page.require((long) position + Integer.BYTES), position);
    position += Integer.BYTES;
    if (length < 0 || length > page.size() - position) {
      throw new IOException("a page is shorter than its values");
    }
    return length;
  }
}
