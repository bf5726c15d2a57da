package dev.inlay.table;

import java.util.List;

/**
 * A leaf column of a table.
 *
 * @param path the field names from the root
 * @param fieldId what identifies it in data files, or {@link #BY_NAME}
 * @param repeated whether it lies inside a list or a map
 */
public record Column(List<String> path, int fieldId, ValueType type, boolean repeated) {
  public static final int BY_NAME = -1;

  public String name() {
    return String.join(".", path);
  }

  /** Whether statistics can prune on it, so that it can be a key. */
  public boolean isOrderable() {
    return !repeated && type.order() != KeyOrder.NONE;
  }
}
