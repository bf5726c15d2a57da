package dev.inlay.rewriter;

import dev.inlay.table.Column;
import dev.inlay.table.RowWindow;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import java.util.List;
import java.util.Map;

/** Reads and writes the rows of one group at a time, on this machine or on others. */
public interface Rewriting {
  /** The threads of this machine that are the caller's between calls. */
  int threads();

  /** Reads the keys of each window. Ordinals count from the start of its row group. */
  List<KeyRows> sample(List<RowWindow> windows, List<Column> keys);

  /**
   * Writes and checks a group's new files, and returns them by their numbers in the layout. After a
   * failure the caller discards those that it named.
   */
  Map<Integer, WrittenFile> rewrite(RewriteTask task);
}
