package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.zorder.Strategy;
import java.util.List;

/**
 * The layout that the user asks for.
 *
 * @param full whether to rewrite even what is well laid out
 */
public record Goal(List<Column> keys, Strategy strategy, long targetFileBytes, boolean full) {
  public Goal {
    if (keys.isEmpty() || targetFileBytes <= 0) {
      throw new IllegalArgumentException("a goal needs a key and a positive file size");
    }
  }
}
