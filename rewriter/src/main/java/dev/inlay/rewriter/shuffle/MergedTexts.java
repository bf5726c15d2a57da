package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.TextPool;
import dev.inlay.rewriter.read.SharedTexts;
import dev.inlay.zorder.StableSort;
import java.util.List;

/**
 * The shared texts of all threads, once routing is over: one pool per column, in which each text
 * stands once.
 */
public final class MergedTexts {
  private final SharedTexts merged;

  /**
   * By thread and column, the merged id of each of that thread's. The first thread's ids stay as
   * they are.
   */
  private final int[][][] ids;

  /** Adds the others' texts to the first thread's pools, and empties theirs. */
  public MergedTexts(List<SharedTexts> byThread, int columns) {
    merged = byThread.get(0);
    ids = new int[byThread.size()][columns][0];
    for (int column = 0; column < columns; column++) {
      TextPool target = merged.pool(column);
      ids[0][column] = StableSort.identity(target.count());
      for (int thread = 1; thread < byThread.size(); thread++) {
        ids[thread][column] = target.internAll(byThread.get(thread).pool(column));
      }
    }
    byThread.stream().skip(1).forEach(texts -> texts.reset(0));
  }

  TextPool pool(int column) {
    return merged.pool(column);
  }

  int[] ids(int thread, int column) {
    return ids[thread][column];
  }
}
