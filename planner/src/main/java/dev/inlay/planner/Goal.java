package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.zorder.Strategy;
import java.util.List;

/**
 * The layout to reach.
 *
 * @param fitted whether its cuts follow a workload
 */
public record Goal(List<Column> keys, Strategy strategy, long targetFileBytes, boolean fitted) {
  public Goal {
    if (keys.isEmpty() || targetFileBytes <= 0) {
      throw new IllegalArgumentException("a goal needs a key and a positive file size");
    }
  }
}
