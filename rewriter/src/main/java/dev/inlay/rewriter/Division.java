package dev.inlay.rewriter;

import dev.inlay.rewriter.write.FileFormat;
import dev.inlay.table.Column;
import dev.inlay.table.Transaction;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * What every task of a {@link DividedRewrite} needs to know. A <em>part</em> is the consecutive
 * files that one task writes.
 *
 * @param batches of the whole group
 * @param coarse whether rows travel in one bucket for each part, not for each row group
 */
public record Division(
    List<Column> keys,
    Layout layout,
    FileFormat format,
    int batches,
    int filesPerPart,
    boolean coarse) {
  public int parts() {
    return (layout.shape().files() + filesPerPart - 1) / filesPerPart;
  }

  public int partOfBucket(int bucket) {
    return coarse ? bucket : bucket / (filesPerPart * layout.shape().rowGroupsPerFile());
  }

  int leavesPerPart() {
    return layout.shape().leaves() / layout.shape().files() * filesPerPart;
  }

  Wave routing(LongConsumer progress) {
    Layout routed = coarse ? new Coarse(layout, new Shape(parts(), 1, leavesPerPart())) : layout;
    IntFunction<Transaction.NewFile> none =
        file -> {
          throw new IllegalStateException("routing writes no files");
        };
    return new Wave(task(routed, none, progress), format, 0, routed.shape().files());
  }

  Wave writing(int part, IntFunction<Transaction.NewFile> outputs, LongConsumer progress) {
    return new Wave(
        task(layout, outputs, progress),
        format,
        part * filesPerPart,
        Math.min(layout.shape().files(), (part + 1) * filesPerPart));
  }

  private RewriteTask task(
      Layout cuts, IntFunction<Transaction.NewFile> outputs, LongConsumer progress) {
    return new RewriteTask(List.of(), keys, cuts, outputs, false, progress);
  }

  /** The same leaves, as the pages of one row group for each part. */
  private record Coarse(Layout fine, Shape shape) implements Layout {
    @Override
    public long textCode(int key, byte[] data, int from, int length) {
      return fine.textCode(key, data, from, length);
    }

    @Override
    public boolean sortsRows() {
      return fine.sortsRows();
    }

    @Override
    public void routeParts(long[][] codes, int rows, long firstOrdinal, int[] leaves) {
      fine.routeParts(codes, rows, firstOrdinal, leaves);
    }

    @Override
    public int leafOfSampled(int row) {
      return fine.leafOfSampled(row);
    }
  }
}
