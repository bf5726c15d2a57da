package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Batch;
import dev.inlay.rewriter.column.Physical;
import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.write.ChunkValues;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.apache.parquet.format.Type;

/**
 * Digests of some consecutive rows of a row group, one per column, taken before they are gathered
 * and encoded.
 */
final class Probe {
  private static final int ROWS = 128;

  private final int firstRow;
  private final int rows;
  private final long[] digests;

  private Probe(int firstRow, int rows, int columns) {
    this.firstRow = firstRow;
    this.rows = rows;
    digests = new long[columns];
  }

  /** Starts at a page, so that little else must be decoded; which one varies with the seed. */
  static Probe somewhereIn(int[] pageEnds, int columns, int seed) {
    int total = pageEnds[pageEnds.length - 1];
    int start = pageEnds[new SplittableRandom(seed).nextInt(pageEnds.length)] % total;
    return new Probe(start, Math.min(ROWS, total - start), columns);
  }

  int firstRow() {
    return firstRow;
  }

  int rows() {
    return rows;
  }

  long digest(int column) {
    return digests[column];
  }

  /** The values are spread and in input order. */
  void record(Physical column, ChunkValues chunk, int[] order) {
    Batch batch = chunk.batch();
    long digest = 0;
    for (int at = firstRow; at < firstRow + rows; at++) {
      for (int entry = batch.rowStart(order[at]); entry < batch.rowStart(order[at] + 1); entry++) {
        digest =
            Digest.addLevels(
                digest,
                batch.isRepeated() ? batch.repetitions()[entry] : 0,
                batch.isNull(entry) ? batch.definitions()[entry] : column.maxDefinition());
        if (!batch.isNull(entry)) {
          digest = addValue(digest, column, batch.values()[entry], chunk.texts());
        }
      }
    }
    digests[column.leaf().index()] = digest;
  }

  private static long addValue(long digest, Physical column, long value, TextPool texts) {
    if (column.isText()) {
      return Digest.addBytes(
          digest,
          ByteBuffer.wrap(texts.data(), texts.from((int) value), texts.length((int) value)));
    }
    return column.type() == Type.FIXED_LEN_BYTE_ARRAY
        ? Digest.addBytes(digest, ByteBuffer.wrap(column.plain(value)))
        : Digest.add(digest, value);
  }
}
