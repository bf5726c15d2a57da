package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.RowWindow;
import dev.inlay.zorder.KeyRows;
import java.util.List;

/** Reads some rows' keys, and nothing else. */
public interface KeyReader {
  /** Returns the picks of each window, with ordinals that count from the start of its row group. */
  List<KeyRows> read(List<RowWindow> windows, List<Column> keys);
}
