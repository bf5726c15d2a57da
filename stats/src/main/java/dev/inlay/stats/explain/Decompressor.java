package dev.inlay.stats.explain;

import java.io.IOException;
import org.apache.parquet.format.CompressionCodec;

/** Expands a compressed page. Must be thread-safe. */
public interface Decompressor {
  /** Returns an array of at least {@code size} bytes. */
  byte[] expand(CompressionCodec codec, byte[] compressed, int size) throws IOException;
}
