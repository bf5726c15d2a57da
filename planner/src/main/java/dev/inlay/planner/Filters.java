package dev.inlay.planner;

import dev.inlay.table.Bounds;
import dev.inlay.zorder.KeySample;
import java.util.List;

/**
 * The queries assumed when none are given: on each key equally often, a range that starts at a
 * random row's value and spans 0.1% of the rows.
 */
final class Filters {
  private static final int ROWS_PER_SPAN = 1000;

  private final List<KeyScale> scales;

  Filters(KeySample sample) {
    scales = sample.keys().stream().map(KeyScale::new).toList();
  }

  KeyScale scale(int key) {
    return scales.get(key);
  }

  /** Nobody filters on a key that has no values. */
  boolean apply(int key) {
    return scales.get(key).key().values() > 0;
  }

  /** The share of the filters on a key that cannot rule the bounds out. */
  double shareMeeting(int key, Bounds bounds) {
    if (!apply(key) || !(bounds instanceof Bounds.Range range)) {
      return apply(key) && bounds == Bounds.Rangeless.EMPTY ? 0 : 1;
    }
    KeyScale scale = scales.get(key);
    double span = (double) scale.key().values() / ROWS_PER_SPAN;
    double starts = scale.key().values() - span;
    return Math.max(
            0,
            Math.min(starts, scale.countUpTo(range.max()))
                - Math.max(0, scale.countBelow(range.min()) - span))
        / starts;
  }

  /** The rows that a filter on a key reads of these boxes, on average. */
  double rowsRead(int key, List<Box> boxes) {
    double rows = 0;
    for (Box box : boxes) {
      rows += box.rows() * shareMeeting(key, box.bounds().get(key));
    }
    return rows;
  }
}
