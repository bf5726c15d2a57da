package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Physical;
import dev.inlay.table.KeyOrder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Collects the bounds of a chunk's pages into its column index and its footer statistics. */
final class ChunkStatistics {
  /** Long enough to prune on any real key, short enough to keep footers small. */
  private static final int FOOTER_BOUND_BYTES = 1024;

  private static final int INDEX_BOUND_BYTES = 256;

  private final Physical physical;
  private final boolean published;
  private final long nans;
  private final ColumnIndex index =
      new ColumnIndex(
          new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED);
  private @Nullable Extremes all;
  private @Nullable Extremes previous;
  private boolean ascending = true;
  private boolean descending = true;
  private long nulls;

  ChunkStatistics(Physical physical, boolean published, long nans) {
    this.published = published;
    this.physical = physical;
    this.nans = nans;
  }

  void addPage(@Nullable Extremes exact, int pageNulls) {
    all = Extremes.union(all, exact);
    nulls += pageNulls;
    Extremes page = exact == null ? null : exact.truncated(physical, INDEX_BOUND_BYTES);
    index.addToNull_pages(page == null);
    index.addToNull_counts(pageNulls);
    index.addToMin_values(page == null ? ByteBuffer.allocate(0) : page.min());
    index.addToMax_values(page == null ? ByteBuffer.allocate(0) : page.max());
    if (page != null) {
      if (previous != null) {
        ascending &= previous.compareMin(page) <= 0 && previous.compareMax(page) <= 0;
        descending &= previous.compareMin(page) >= 0 && previous.compareMax(page) >= 0;
      }
      previous = page;
    }
  }

  /** Bounds fit for a footer, with NaN left out. */
  @Nullable Extremes extremes() {
    return all == null ? null : all.truncated(physical, FOOTER_BOUND_BYTES);
  }

  @Nullable ColumnIndex columnIndex() {
    return !published || nans > 0 || physical.order() == KeyOrder.NONE
        ? null
        : index.setBoundary_order(
            ascending
                ? BoundaryOrder.ASCENDING
                : descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED);
  }

  /** A chunk that holds NaN gets no bounds: some readers would skip those rows by them. */
  Statistics footerStatistics() {
    Statistics statistics = new Statistics().setNull_count(nulls);
    if (physical.order().isFloating()) {
      statistics.setNan_count(nans);
    }
    Extremes bounds = extremes();
    if (all != null && bounds != null && nans == 0 && published) {
      statistics.setMin_value(bounds.min()).setIs_min_value_exact(bounds.min().equals(all.min()));
      statistics.setMax_value(bounds.max()).setIs_max_value_exact(bounds.max().equals(all.max()));
      if (physical.order() == KeyOrder.SIGNED) {
        statistics.setMin(bounds.min()).setMax(bounds.max());
      }
    }
    return statistics;
  }
}
