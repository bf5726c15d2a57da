package dev.inlay.cli.job;

/**
 * Hears how far a run is. Called from any thread. A method may throw to cancel the run, which loses
 * nothing.
 */
public interface Progress {
  /** A step starts, such as "Planning"; {@code totalWork} is 0 if it cannot be counted. */
  void start(String step, long totalWork);

  /** Work that has to be redone is taken back with a negative amount. */
  void advance(long work);
}
