package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import java.util.Comparator;

/**
 * One column of the rows that one batch sends to one bucket: a view of bytes that start with a
 * header.
 */
public final class Segment {
  /** Input order, column by column. */
  public static final Comparator<Segment> BY_COLUMN_AND_BATCH =
      (a, b) -> Long.compare(a.place, b.place);

  /** Column, batch, whole length and weight, an int each. */
  static final int HEADER_BYTES = 16;

  /** What an instance and its place in a list take. */
  static final int INDEX_BYTES = 48;

  final byte[] data;
  final int from;
  private final long place;

  Segment(byte[] data, int from) {
    this.data = data;
    this.from = from;
    place = ((long) Buffer.getInt(data, from) << Integer.SIZE) | Buffer.getInt(data, from + 4);
  }

  static void writeHeader(byte[] data, int from, int column, int batch, int length, long weight) {
    Buffer.putInt(data, from, column);
    Buffer.putInt(data, from + 4, batch);
    Buffer.putInt(data, from + 8, length);
    Buffer.putInt(data, from + 12, (int) Math.min(weight, Integer.MAX_VALUE));
  }

  public int column() {
    return (int) (place >>> Integer.SIZE);
  }

  public int batch() {
    return (int) place;
  }

  int length() {
    return Buffer.getInt(data, from + 8);
  }

  /** The memory that this segment claims while its row group is encoded. */
  int weight() {
    return Buffer.getInt(data, from + 12);
  }
}
