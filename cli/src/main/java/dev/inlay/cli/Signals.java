package dev.inlay.cli;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM, SIGINT and SIGHUP into a {@link Stop}. A shutdown hook would not do: it runs
 * beside Iceberg's own, which closes the thread pool that a commit or a clean-up is using.
 */
final class Signals {
  /** Below the 30 seconds after which Kubernetes kills a container. */
  private static final Duration GRACE = Duration.ofSeconds(25);

  /** Tools such as timeout signal the process and then its group, which is one request. */
  private static final Duration ECHO = Duration.ofMillis(500);

  private final Console console;
  private final Stop stop;
  private volatile boolean impatient;

  private Signals(Console console, Stop stop) {
    this.console = console;
    this.stop = stop;
  }

  static void listen(Console console, Stop stop) {
    Signals signals = new Signals(console, stop);
    signals.handle("HUP", 129);
    signals.handle("INT", 130);
    signals.handle("TERM", 143);
  }

  /** By reflection, because javac has no way to silence its warning about this class. */
  private void handle(String name, int exitCode) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                received(exitCode);
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      // The signal then ends the process at once, which a table survives as it does kill -9.
    }
  }

  /** Each signal arrives on a daemon thread of its own. */
  private void received(int exitCode) throws InterruptedException {
    if (stop.request(exitCode)) {
      console.say(
          (console.errScreen().isTerminal() ? "\n" : "")
              + "Stopping and cleaning up. A second signal ends the process at once.\n");
      TimeUnit.MILLISECONDS.sleep(ECHO.toMillis());
      impatient = true;
      TimeUnit.MILLISECONDS.sleep(GRACE.toMillis());
    } else if (!impatient) {
      return;
    }
    console.say(
        "Stopped before the clean-up ended. Every row is still in the table; the next run removes what this one left.\n");
    Runtime.getRuntime().halt(exitCode);
  }
}
