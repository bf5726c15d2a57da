package dev.inlay.cli.remote;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Relays TCP to a loopback port, and cuts the connections that a test chooses. */
final class Wire implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  final AtomicLong received = new AtomicLong();

  /** Sees what the client sends, a piece at a time. True cuts before the server gets that piece. */
  volatile Predicate<String> cutRequest = text -> false;

  /** Sees the same. True lets the server act, and cuts its final answer. */
  volatile Predicate<String> cutAnswer = text -> false;

  Wire(int port) throws IOException {
    background(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            AtomicBoolean mute = new AtomicBoolean();
            background(
                () ->
                    relay(
                        client,
                        server,
                        text -> {
                          mute.compareAndSet(false, cutAnswer.test(text));
                          return cutRequest.test(text);
                        }));
            background(
                () ->
                    relay(
                        server,
                        client,
                        text -> {
                          received.addAndGet(text.length());
                          return mute.get() && !text.startsWith("HTTP/1.1 100");
                        }));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private static void relay(Socket from, Socket to, Predicate<String> cut) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] piece = new byte[1 << 16];
      for (int size;
          (size = from.getInputStream().read(piece)) > 0
              && !cut.test(new String(piece, 0, size, StandardCharsets.ISO_8859_1)); ) {
        to.getOutputStream().write(piece, 0, size);
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void background(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException expected) {
                // A closed socket ends its thread.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
