package dev.inlay.table.folder;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * How a run moves through its steps.
 *
 * @param patience how long to wait for a writer's job to end
 */
record Pace(Duration patience, Consumer<Step> observer) {
  static final Pace DEFAULT = new Pace(Duration.ofSeconds(10), step -> {});

  void reached(Step step) {
    observer.accept(step);
  }
}
