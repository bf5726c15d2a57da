package dev.inlay.stats.workload.source;

import java.time.Instant;
import java.util.Optional;

/**
 * One statement as a source gives it.
 *
 * @param place the file and line, for messages
 * @param problem why it cannot be used; empty if it can
 */
public record Entry(String sql, long weight, Optional<Instant> time, String place, String problem) {
  public static Entry of(String sql, String place) {
    return new Entry(sql, 1, Optional.empty(), place, "");
  }

  static Entry unusable(String problem, String place) {
    return new Entry("", 1, Optional.empty(), place, problem);
  }

  Entry ran(long times, Optional<Instant> when) {
    return new Entry(sql, times, when, place, problem);
  }
}
