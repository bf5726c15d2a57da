package dev.inlay.planner;

import dev.inlay.stats.workload.Interval;
import dev.inlay.table.Value;
import dev.inlay.zorder.Demand;
import dev.inlay.zorder.RankedKey;

/** Places values, such as bounds, among the sampled values of one key. */
record KeyScale(RankedKey key) {
  Value value(int rank) {
    return key.isText() ? Value.of(key.text(rank)) : Value.of(key.number(rank));
  }

  Value valueAt(int position) {
    return value(key.rank(key.rowOfValue(position)));
  }

  Demand.Run run(Interval interval) {
    Value low = interval.low();
    Value high = interval.high();
    return new Demand.Run(
        low == null ? 0 : countBelow(low),
        high == null ? key.values() : countBelow(high),
        interval.lowMoves());
  }

  int countBelow(Value value) {
    return count(value, 0);
  }

  int countUpTo(Value value) {
    return count(value, 1);
  }

  /** Counts the values whose comparison with this one is less than {@code limit}. */
  private int count(Value value, int limit) {

    int low = 1;
    for (int high = key.distinctValues() + 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (value(middle).compareTo(value) < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return key.valuesBelow(low);
  }
}
