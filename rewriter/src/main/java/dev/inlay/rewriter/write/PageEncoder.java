package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import org.apache.parquet.format.Type;

/** Encodes the levels and values of one page into its uncompressed body. One per thread. */
final class PageEncoder {
  private final Buffer body = new Buffer();
  private final DeltaEncoder deltas = new DeltaEncoder();
  private long[] scratch = {};

  /** The body is valid until the next call. */
  Buffer dictionary(Physical physical, long[] numbers, int count, TextPool texts) {
    body.resize(0);
    if (physical.isText()) {
      for (int id = 0; id < count; id++) {
        texts.appendTo(body, id, physical.width() == 0);
      }
    } else {
      physical.encode(numbers, count, body);
    }
    return body;
  }

  /** The page's values are dense. The body is valid until the next call. */
  Buffer data(Physical physical, Batch page, TextPool texts, Style style, int dictionarySize) {
    if (scratch.length < page.entries()) {
      scratch = new long[Buffer.grown(page.entries())];
    }
    body.resize(0);
    appendLevels(page.repetitions(), page.entries(), physical.maxRepetition(), false);
    appendLevels(
        page.definitions(),
        page.entries(),
        physical.maxDefinition(),
        page.present() == page.entries());
    long[] values = page.values();
    int count = page.present();
    switch (style) {
      case DICTIONARY_IDS -> {
        int width = Math.max(1, HybridEncoder.width(dictionarySize - 1));
        body.write(width);
        HybridEncoder.encode(values, count, width, body);
      }
      case DELTAS, WHOLE_BYTE_DELTAS ->
          deltas.encode(values, count, style == Style.WHOLE_BYTE_DELTAS, body);
      case LENGTHS_FIRST -> {
        collectLengths(values, count, texts);
        deltas.encode(scratch, count, false, body);
        appendTexts(values, count, texts, false);
      }
      case PLAIN, THOROUGH_PLAIN -> {
        if (physical.type() == Type.BOOLEAN) {
          HybridEncoder.pack(values, 0, count, 1, body);
        } else if (physical.isText()) {
          appendTexts(values, count, texts, physical.width() == 0);
        } else {
          physical.encode(values, count, body);
        }
      }
    }
    return body;
  }

  private void appendLevels(byte[] levels, int count, int max, boolean allMax) {
    if (max == 0) {
      return;
    }
    body.writeInt(0);
    int start = body.size();
    if (allMax) {
      HybridEncoder.repeat(max, count, HybridEncoder.width(max), body);
    } else {
      widen(levels, count);
      HybridEncoder.encode(scratch, count, HybridEncoder.width(max), body);
    }
    Buffer.putInt(body.data(), start - Integer.BYTES, body.size() - start);
  }

  private void widen(byte[] levels, int count) {
    for (int at = 0; at < count; at++) {
      scratch[at] = levels[at];
    }
  }

  private void collectLengths(long[] ids, int count, TextPool texts) {
    for (int at = 0; at < count; at++) {
      scratch[at] = texts.length((int) ids[at]);
    }
  }

  private void appendTexts(long[] ids, int count, TextPool texts, boolean withLengths) {
    for (int at = 0; at < count; at++) {
      texts.appendTo(body, (int) ids[at], withLengths);
    }
  }
}
