package dev.inlay.planner;

import dev.inlay.zorder.Demand;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Strategy;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Narrow filters on each key, equally often.
 *
 * @param served how many of the keys count; a sort serves only its first
 */
record NarrowUsage(Filters filters, int served) implements Usage {
  NarrowUsage(Filters filters, Goal goal) {
    this(filters, goal.strategy() == Strategy.SORT ? 1 : goal.keys().size());
  }

  @Override
  public double rowsRead(List<Box> boxes) {
    return IntStream.range(0, served)
            .filter(filters::apply)
            .mapToDouble(key -> filters.rowsRead(key, boxes))
            .sum()
        / served;
  }

  /**
   * Files that hold one week of a year are met by few filters on time, so their cuts go to the
   * other keys.
   */
  @Override
  public Demand demand(List<FileFacts> files, KeySample sample) {
    Box all = files.stream().map(FileFacts::box).reduce(Box::union).orElseThrow();
    double[] weights =
        IntStream.range(0, sample.keys().size())
            .mapToDouble(key -> filters.shareMeeting(key, all.bounds().get(key)))
            .toArray();
    return Demand.narrow(sample, key -> weights[key]);
  }
}
