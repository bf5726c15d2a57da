package dev.inlay.rewriter;

import dev.inlay.table.DataFile;
import dev.inlay.table.Table;
import dev.inlay.zorder.Shape;
import java.util.List;

/**
 * One group's rewrite, divided among {@link PartRewriter}s in other processes. Splits and batches
 * are fixed here, so a task that runs again sends the same rows to the same buckets.
 */
public final class DividedRewrite {
  private final List<DataFile> inputs;
  private final List<Split> splits;
  private final Division division;

  /**
   * Reads the inputs' footers.
   *
   * @param share what one task may use
   * @param parts the most tasks that write
   * @param buckets the most that a batch is divided into, lest its segments be too small
   */
  public DividedRewrite(
      Table table, RewriteTask task, int threads, Resources share, int parts, int buckets) {
    inputs = task.inputs();
    Survey survey = Survey.of(table, inputs, threads);
    Shape shape = task.layout().shape();
    splits = Split.of(survey.units(), Math.min(shape.rowGroups(), buckets), share.batchBytes());
    division =
        new Division(
            task.keys(),
            task.layout(),
            survey.format(),
            splits.stream().mapToInt(Split::batches).sum(),
            (shape.files() + parts - 1) / parts,
            shape.rowGroups() > buckets);
  }

  public List<Split> splits() {
    return splits;
  }

  public Division division() {
    return division;
  }

  /**
   * What the rows of a batch add to a tally. No likely loss or doubling leaves the sum as it was.
   */
  static long tally(int batch, int rows) {
    return rows * (Digest.add(Digest.add(0, batch), batch) | 1);
  }

  /** Takes the sum of every part's {@link PartRewriter.Written#tally}. */
  public void checkEachRowOnce(long tally) {
    long difference = tally;
    for (Split split : splits) {
      for (int batch = 0; batch < split.batches(); batch++) {
        difference -= tally(split.firstBatch() + batch, split.liveRowsOfBatch(batch));
      }
    }
    if (difference != 0) {
      throw Verifier.mismatch(
          "the rows of " + inputs.get(0).path() + " and its group were not each written once",
          null);
    }
  }

  /** Takes the sums of {@link PartRewriter#digest} over the inputs and over the outputs. */
  public void checkSameRows(long inputDigest, long outputDigest) {
    Verifier.checkNoDifference(inputs, inputDigest - outputDigest);
  }
}
