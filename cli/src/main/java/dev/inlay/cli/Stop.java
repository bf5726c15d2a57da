package dev.inlay.cli;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A request that a run end early. The run meets it when it next reports progress, and cleans up on
 * its way out.
 */
public final class Stop {
  private final Consumer<Stop> listen;
  private final AtomicInteger exitCode = new AtomicInteger();

  /**
   * @param listen called when a command is about to write; until then it has nothing to clean up
   */
  public Stop(Consumer<Stop> listen) {
    this.listen = listen;
  }

  /** Returns whether this is the first request. */
  public boolean request(int exitCode) {
    return this.exitCode.compareAndSet(0, exitCode);
  }

  void listen() {
    listen.accept(this);
  }

  boolean isRequested() {
    return exitCode() != 0;
  }

  int exitCode() {
    return exitCode.get();
  }

  void throwIfRequested() {
    if (isRequested()) {
      throw new CancellationException();
    }
  }
}
