package dev.inlay.zorder;

import static java.util.Objects.requireNonNull;

import dev.inlay.zorder.CutTreeBuilder.Cell;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Picks the cut of one cell that leaves the fewest rows to read once both children are cut in turn.
 *
 * <p>Each key offers the middle slab boundary of the cell's best {@link Grid}. Where that falls
 * inside a run of equal values, or the cell has nulls or NaN, the run's ends are offered too. Every
 * offer is scored on the boxes that the children really have, so a cut that also narrows a
 * correlated key gets the credit. Under a workload, cuts off the middle are offered as well, since
 * parting the rows that are read often from the rest lets each side be cut in its own way.
 */
final class CutChooser {
  /** Rows looked at to measure the boxes of one key's offers, for files, row groups and pages. */
  private static final int[] MEASURED_ROWS = {1024, 256, 64};

  /** The left child's share in the further offers. A smaller one would make the tree deep. */
  private static final double[] UNEVEN_SHARES = {0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875};

  /**
   * The left child gets the rows before {@code at} in the key's order, and fills {@code leftParts}.
   */
  record Cut(int key, int at, int leftParts) {}

  private final List<RankedKey> keys;
  private final int[][] sortedRows;
  private final Demand demand;

  CutChooser(KeySample sample, int[][] sortedRows, Demand demand) {
    this.demand = demand;
    this.keys = sample.keys();
    this.sortedRows = sortedRows;
  }

  Cut choose(Cell cell) {
    int stride = Math.max(1, cell.rows() / MEASURED_ROWS[cell.level()]);
    Prospect grid = demand.prospect(measure(0, cell.from(), cell.to(), stride), cell.parts());
    Cut best = null;
    double leastRead = Double.POSITIVE_INFINITY;
    for (int key = 0; key < keys.size(); key++) {
      for (Cut cut : offers(cell, key, grid.slabs(key))) {
        double read =
            rowsRead(key, cell.from(), cut.at, stride, cut.leftParts)
                + rowsRead(key, cut.at, cell.to(), stride, cell.parts() - cut.leftParts);
        if (read < leastRead) {
          leastRead = read;
          best = cut;
        }
      }
    }
    return requireNonNull(best);
  }

  private double rowsRead(int key, int from, int to, int stride, int parts) {
    return (to - from) * demand.prospect(measure(key, from, to, stride), parts).shareRead();
  }

  private List<Span> measure(int sortKey, int from, int to, int stride) {
    List<Span> box = new ArrayList<>(keys.size());
    for (RankedKey key : keys) {
      box.add(Span.of(key, sortedRows[sortKey], from, to, stride));
    }
    return box;
  }

  /** Cuts between two values come first, so that they win a draw. */
  private Set<Cut> offers(Cell cell, int key, int slabs) {
    Set<Cut> offers = new LinkedHashSet<>();
    offerAround(cell, key, RankedKey.NULL_RANK + 1, offers);
    offerAround(cell, key, keys.get(key).distinctValues() + 1, offers);
    int leftSlabs = slabs / 2;
    offerShare(cell, key, slabs < 2 ? 0.5 : (double) leftSlabs / slabs, offers);
    // Pages are too many to try more for, and so are the keys that the grid would not cut.
    if (!demand.isEven() && slabs > 1 && cell.level() < MEASURED_ROWS.length - 1) {
      for (double share : UNEVEN_SHARES) {
        offerShare(cell, key, share, offers);
      }
    }
    return offers;
  }

  private void offerShare(Cell cell, int key, double share, Set<Cut> offers) {
    Cut even = evenCut(cell, key, (int) Math.round(cell.parts() * share));
    int rank = keys.get(key).rank(sortedRows[key][even.at]);
    if (rank == keys.get(key).rank(sortedRows[key][even.at - 1])) {
      offerAround(cell, key, rank, offers);
      offerAround(cell, key, rank + 1, offers);
    }
    offers.add(even);
  }

  /**
   * Offers the place where a rank starts if whole parts fit on both sides, and the even cuts beside
   * it if not.
   */
  private void offerAround(Cell cell, int key, int rank, Set<Cut> offers) {
    int at = firstWithRank(cell, key, rank);
    if (at == cell.from() || at == cell.to()) {
      return;
    }
    double share = (double) (at - cell.from()) / cell.rows() * cell.parts();
    int leftParts = clampParts(cell, (int) Math.round(share));
    if (fits(cell, at - cell.from(), leftParts)
        && fits(cell, cell.to() - at, cell.parts() - leftParts)) {
      offers.add(new Cut(key, at, leftParts));
    } else {
      offers.add(evenCut(cell, key, (int) share));
      offers.add(evenCut(cell, key, (int) share + 1));
    }
  }

  private static boolean fits(Cell cell, int rows, int parts) {
    return Math.abs(rows / (parts * cell.partRows()) - 1) <= cell.tolerance();
  }

  private static Cut evenCut(Cell cell, int key, int wantedParts) {
    int leftParts = clampParts(cell, wantedParts);
    int leftRows = (int) Math.round((double) cell.rows() * leftParts / cell.parts());
    return new Cut(key, cell.from() + Math.max(1, Math.min(leftRows, cell.rows() - 1)), leftParts);
  }

  private static int clampParts(Cell cell, int parts) {
    return Math.max(1, Math.min(parts, cell.parts() - 1));
  }

  private int firstWithRank(Cell cell, int key, int rank) {
    int low = cell.from();
    for (int high = cell.to(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (keys.get(key).rank(sortedRows[key][middle]) < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
