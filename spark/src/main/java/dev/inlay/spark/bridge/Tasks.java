package dev.inlay.spark.bridge;

import java.util.Iterator;
import java.util.Map;

/** The work of an executor. Thread-safe. Whatever fails is thrown as a {@link TaskFailure}. */
public interface Tasks {
  byte[] run(byte[] task);

  Routed route(byte[] shared, byte[] task);

  byte[] write(byte[] shared, int part, Iterator<byte[]> parcels);

  /** Parcels of rows, each under the number of the part that it goes to. */
  interface Routed extends Iterator<Map.Entry<Integer, byte[]>>, AutoCloseable {
    @Override
    void close();
  }
}
