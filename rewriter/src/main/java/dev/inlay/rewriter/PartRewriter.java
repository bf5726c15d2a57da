package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.shuffle.Parcel;
import dev.inlay.rewriter.shuffle.Spool;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FileSource;
import dev.inlay.table.RowWindow;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * One thread that does tasks of a {@link DividedRewrite}, one at a time. No text is shared between
 * segments, so that each can be read wherever it arrives. After a failure, close it.
 */
public final class PartRewriter implements AutoCloseable {
  private static final long PARCEL_WEIGHT = 8 << 20;

  private final Resources resources;
  private final Worker worker;

  /**
   * The files of one part, by their numbers in the layout.
   *
   * @param tally says how many rows of which batches they hold
   */
  public record Written(Map<Integer, WrittenFile> files, long tally) {}

  public PartRewriter(Resources resources) {
    this.resources = resources;
    worker = new Worker(resources, new Codecs());
  }

  public KeyRows sample(FileSource files, RowWindow window, List<Column> keys) {
    worker.sharedTexts.reset(0);
    return KeySampler.read(files, window, keys, worker);
  }

  /** Routes a split whenever the parcels of the one before have been taken. */
  public Iterator<Parcel> route(
      Division division, FileSource files, List<Split> splits, LongConsumer progress) {
    worker.sharedTexts.reset(0);
    return new Parcels(division.routing(progress), files, splits.iterator());
  }

  /** Writes and checks a part's files from all its parcels, which may come in any order. */
  public Written write(
      Division division,
      int part,
      Iterator<byte[]> parcels,
      IntFunction<Transaction.NewFile> outputs,
      LongConsumer progress) {
    Wave wave = division.writing(part, outputs, progress);
    AtomicIntegerArray rowsByBatch = new AtomicIntegerArray(division.batches());
    worker.sharedTexts.reset(0);
    Rewriter.run(() -> worker.spool.reset(wave.toBucket()));
    if (division.coarse()) {
      new Regrouper(wave, worker, rowsByBatch).regroup(parcels, resources.batchBytes());
    } else {
      parcels.forEachRemaining(this::adopt);
    }
    settle();
    Map<Integer, WrittenFile> files = new TreeMap<>();
    Rewriter.write(wave, List.of(worker), resources, rowsByBatch)
        .forEach(slot -> slot.addTo(files));
    Rewriter.run(worker.spool::close);
    return new Written(
        files,
        IntStream.range(0, division.batches())
            .mapToLong(batch -> DividedRewrite.tally(batch, rowsByBatch.get(batch)))
            .sum());
  }

  private void adopt(byte[] bytes) {
    Parcel parcel = Parcel.received(bytes);
    parcel.segments().forEach(segment -> worker.spool.adopt(parcel.bucket(), segment));
  }

  /** A spool is read either wholly from memory or wholly from disk. */
  private void settle() {
    if (worker.spool.hasSpilled()) {
      worker.spool.spill();
      worker.shed();
    }
  }

  /** Of the live rows as they are to be written, in any order. */
  public long digest(FileSource files, DataFile input) {
    return new Verifier(worker.codecs).sumOfInput(files, input);
  }

  public long digest(Transaction.NewFile output) {
    return new Verifier(worker.codecs).sumOfOutput(output);
  }

  @Override
  public void close() {
    Rewriter.run(worker::close);
  }

  private final class Parcels implements Iterator<Parcel> {
    private final Wave wave;
    private final FileSource files;
    private final Iterator<Split> splits;
    private final Router router;
    private final List<Spool> spools = List.of(worker.spool);
    private final Queue<Spool.Part> parts = new ArrayDeque<>();
    private final Queue<Parcel> ready = new ArrayDeque<>();
    private int bucket;

    Parcels(Wave wave, FileSource files, Iterator<Split> splits) {
      this.wave = wave;
      this.files = files;
      this.splits = splits;
      router = new Router(wave, worker, 0);
      bucket = wave.toBucket();
    }

    @Override
    public boolean hasNext() {
      Rewriter.run(this::advance);
      return !ready.isEmpty();
    }

    @Override
    public Parcel next() {
      Rewriter.run(this::advance);
      return ready.remove();
    }

    private void advance() throws IOException {
      while (ready.isEmpty()) {
        if (!parts.isEmpty()) {
          ready.add(Parcel.pack(bucket, worker.spool.load(spools, bucket, parts.remove())));
        } else if (bucket + 1 < wave.toBucket()) {
          parts.addAll(worker.spool.parts(spools, ++bucket, PARCEL_WEIGHT));
        } else if (splits.hasNext()) {
          route(splits.next());
          bucket = -1;
        } else {
          worker.spool.close();
          return;
        }
      }
    }

    private void route(Split split) throws IOException {
      worker.spool.reset(wave.toBucket());
      try (OpenFiles open = new OpenFiles()) {
        open.open(files, split);
        router.route(split, open.rowGroups());
      }
      settle();
    }
  }
}
