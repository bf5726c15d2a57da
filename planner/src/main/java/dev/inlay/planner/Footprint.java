package dev.inlay.planner;

import dev.inlay.stats.workload.Filter;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files that skip ratios speak of, real or forecast, for drawing. Computes only when asked. */
public final class Footprint {
  /**
   * One file, with its bounds in the order of {@link #columns}.
   *
   * @param partition equal for the files of one partition
   */
  public record Extent(long rows, List<Bounds> bounds, Object partition) {}

  private final List<Column> columns;
  private final List<Box> files;
  private final Filters filters;
  private final @Nullable Queries queries;

  Footprint(List<Column> columns, List<Box> files, Filters filters, @Nullable Queries queries) {
    this.columns = columns;
    this.files = files;
    this.filters = filters;
    this.queries = queries;
  }

  /** The keys, and whatever else the workload filters on. */
  public List<Column> columns() {
    return columns;
  }

  public List<Extent> files() {
    return files.stream()
        .map(box -> new Extent(box.rows(), box.bounds(), box.partition()))
        .toList();
  }

  /** The values that cut a column's rows into equal parts, with both ends; none if it has none. */
  public List<Value> quantiles(int column, int parts) {
    KeyScale scale = filters.scale(column);
    long last = scale.key().values() - 1L;
    return IntStream.rangeClosed(0, last < 0 ? -1 : parts)
        .mapToObj(part -> scale.valueAt((int) (last * part / parts)))
        .toList();
  }

  /** The skip ratio of one query; null if it was left out when the workload was thinned. */
  public @Nullable Double skipRatio(Filter query) {
    List<Lookup> all = queries == null ? List.of() : queries.asRun().all();
    Lookups same =
        new Lookups(all.stream().filter(lookup -> lookup.filter().equals(query)).toList());
    return same.all().isEmpty() ? null : SkipRatios.skipped(files, same::rowsRead);
  }
}
