package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.table.Projection;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Supplies the values that a projection asks for and a file does not store. */
final class FilledValues {
  private FilledValues() {}

  /** Appends rows of a leaf that the file lacks. A text is added to {@code localTexts}. */
  static void append(
      Projection.Source source, Physical column, int rows, Batch batch, TextPool localTexts) {
    batch.reserve(rows);
    int from = batch.entries();
    Arrays.fill(batch.repetitions(), from, from + rows, (byte) 0);
    ByteBuffer plain = source instanceof Projection.Constant constant ? constant.value() : null;
    if (plain == null) {
      Arrays.fill(batch.definitions(), from, from + rows, (byte) 0);
      batch.advance(rows, 0);
      return;
    }
    byte[] bytes = new byte[plain.remaining() + Buffer.SLACK];
    plain.get(plain.position(), bytes, 0, plain.remaining());
    long[] value = {0};
    if (column.isText()) {
      value[0] = ~localTexts.add(bytes, 0, plain.remaining());
    } else {
      column.decode(bytes, 0, value, 0, 1);
    }
    Arrays.fill(batch.values(), batch.present(), batch.present() + rows, value[0]);
    batch.advance(rows, rows);
  }

  /**
   * Fills the nulls among the last rows of a batch, the first of which has this position in its
   * file. No earlier row is null.
   */
  static void inherit(Projection.Inherited source, long position, int rows, Batch batch) {
    long[] values = batch.values();
    byte[] definitions = batch.definitions();
    int from = batch.entries() - rows;
    int nulls = batch.entries() - batch.present();
    for (int entry = batch.entries() - 1, stored = batch.present() - 1; entry > stored; entry--) {
      values[entry] =
          definitions[entry] > 0
              ? values[stored--]
              : source.first() + source.step() * (position + entry - from);
      definitions[entry] = 1;
    }
    batch.advance(0, nulls);
  }

  /** Turns the bits of floats into those of the same doubles. */
  static void widenFloats(long[] values, int from, int to) {
    for (int at = from; at < to; at++) {
      values[at] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) values[at]));
    }
  }
}
