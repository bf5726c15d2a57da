package dev.inlay.rewriter;

import static java.util.Objects.requireNonNull;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.write.EncodedChunk;
import dev.inlay.rewriter.write.ParquetOutput;
import dev.inlay.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One output file, whose row groups are built by any threads and appended in the order of their
 * buckets.
 */
final class OutputSlot implements Closeable {
  private final Wave wave;
  private final int number;
  private final int endBucket;
  private int turn;
  private boolean abandoned;
  private @Nullable ParquetOutput output;
  private @Nullable Probe probe;
  private @Nullable WrittenFile written;

  OutputSlot(Wave wave, int number) {
    this.wave = wave;
    this.number = number;
    turn = number * wave.task().layout().shape().rowGroupsPerFile();
    endBucket = turn + wave.task().layout().shape().rowGroupsPerFile();
  }

  synchronized void append(
      int bucket, Buffer bytes, List<EncodedChunk> chunks, long rows, Probe rowsToCheck)
      throws IOException {
    if (!awaitTurn(bucket)) {
      return;
    }
    if (output == null) {
      output = new ParquetOutput(wave.task().outputs().apply(number), wave.format());
      probe = rowsToCheck;
    }
    output.append(bytes, chunks, rows);
  }

  /** Ends a bucket's turn. After the last, the file is completed and its probe is read back. */
  synchronized void complete(int bucket, Codecs codecs) throws IOException {
    if (!awaitTurn(bucket)) {
      return;
    }
    turn++;
    notifyAll();
    if (turn == endBucket && output != null) {
      written = output.finish();
      output = null;
      new Verifier(codecs).checkProbe(written, requireNonNull(probe));
    }
  }

  /** Adds nothing if the layout sent the file no rows. */
  synchronized void addTo(Map<Integer, WrittenFile> files) {
    if (written != null) {
      files.put(number, written);
    }
  }

  /** Returns false if the thread whose turn came earlier has failed. */
  private boolean awaitTurn(int bucket) throws IOException {
    while (turn != bucket && !abandoned) {
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted", e);
      }
    }
    return !abandoned;
  }

  synchronized void abandon() {
    abandoned = true;
    notifyAll();
  }

  @Override
  public synchronized void close() {
    try {
      if (output != null) {
        output.close();
      }
    } catch (IOException e) {
      // A file is unfinished only after a failure, which this one must not hide.
    }
  }
}
