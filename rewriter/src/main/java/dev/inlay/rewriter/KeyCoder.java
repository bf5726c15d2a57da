package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.read.ColumnReader;
import dev.inlay.table.KeyOrder;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Routing;
import java.util.Arrays;

/**
 * Turns one key's values into a layout's codes. A shared text is compared with the cuts only once.
 */
final class KeyCoder {
  private final Routing layout;
  private final int key;
  private final Physical leaf;
  private long[] sharedCodes = {};
  private int coded;

  KeyCoder(Routing layout, int key, Physical leaf) {
    this.layout = layout;
    this.key = key;
    this.leaf = leaf;
  }

  Physical leaf() {
    return leaf;
  }

  /** The batch is spread, and is the latest of the reader. */
  void code(Batch batch, ColumnReader reader, long[] codes) {
    if (leaf.isText()) {
      codeShared(reader.pool(0));
      codeTexts(batch, reader.pool(-1), codes);
    } else {
      codeNumbers(batch, leaf.order(), codes);
    }
  }

  private static void codeNumbers(Batch batch, KeyOrder order, long[] codes) {
    long[] values = batch.values();
    for (int row = 0; row < batch.entries(); row++) {
      codes[row] = batch.isNull(row) ? Layout.NULL : Layout.numberCode(order.number(values[row]));
    }
  }

  private void codeShared(TextPool shared) {
    if (sharedCodes.length < shared.count()) {
      sharedCodes = Arrays.copyOf(sharedCodes, Buffer.grown(shared.count()));
    }
    for (; coded < shared.count(); coded++) {
      sharedCodes[coded] = codeText(shared, coded);
    }
  }

  private void codeTexts(Batch batch, TextPool local, long[] codes) {
    long[] values = batch.values();
    for (int row = 0; row < batch.entries(); row++) {
      int id = (int) values[row];
      codes[row] =
          batch.isNull(row) ? Layout.NULL : id >= 0 ? sharedCodes[id] : codeText(local, ~id);
    }
  }

  private long codeText(TextPool texts, int id) {
    if (leaf.order() == KeyOrder.BYTES) {
      return layout.textCode(key, texts.data(), texts.from(id), texts.length(id));
    } else if (leaf.order().isNumeric()) {
      return Layout.numberCode(KeyLeaves.number(leaf, id, texts));
    }
    byte[] text = KeyLeaves.text(leaf, id, texts);
    return layout.textCode(key, text, 0, text.length);
  }
}
