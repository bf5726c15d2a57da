package dev.inlay.stats.workload.sql;

import dev.inlay.stats.workload.Filter;
import java.util.ArrayList;
import java.util.List;

/** One read of the table by a statement, and the conditions that reach it. */
public final class Scan {
  final List<Filter> conditions = new ArrayList<>();
  boolean everyColumn;

  public Filter filter() {
    return Filter.all(conditions);
  }

  /** Whether a {@code *} carries its columns to the result. */
  public boolean readsEveryColumn() {
    return everyColumn;
  }
}
