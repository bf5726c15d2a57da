package dev.inlay.rewriter;

import dev.inlay.rewriter.column.Codecs;
import dev.inlay.rewriter.shuffle.MergedTexts;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.rewriter.write.FileFormat;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.RowWindow;
import dev.inlay.table.Table;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import dev.inlay.zorder.Routing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites groups of files, one at a time: {@link Router}s send every row to a bucket, {@link
 * RowGroupBuilder}s encode each bucket as a row group, and the result is checked. Buckets spill
 * when they outgrow memory. If they would outgrow the temporary disk too, the inputs are read in
 * several waves, each for some of the output files.
 */
public final class Rewriter implements Rewriting, AutoCloseable {
  private final Table table;
  private final Resources resources;
  private final List<Worker> workers;

  public Rewriter(Table table, Resources resources) {
    this(table, resources, Codecs::new);
  }

  Rewriter(Table table, Resources resources, Supplier<Codecs> codecs) {
    this(
        table,
        resources,
        Stream.generate(() -> new Worker(resources, codecs.get()))
            .limit(resources.threads())
            .toList());
  }

  private Rewriter(Table table, Resources resources, List<Worker> workers) {
    this.table = table;
    this.resources = resources;
    this.workers = workers;
  }

  /**
   * A view that uses one thread's share only, for small groups side by side. Close this rewriter,
   * not the view.
   */
  public Rewriter forThread(int thread) {
    return new Rewriter(table, resources, List.of(workers.get(thread)));
  }

  @Override
  public int threads() {
    return workers.size();
  }

  @Override
  public List<KeyRows> sample(List<RowWindow> windows, List<Column> keys) {
    workers.forEach(worker -> worker.sharedTexts.reset(0));
    KeyRows[] samples = new KeyRows[windows.size()];
    Parallel.run(
        samples.length,
        workers.size(),
        (thread, at) ->
            samples[at] = KeySampler.read(table, windows.get(at), keys, workers.get(thread)));
    return List.of(samples);
  }

  /** Routes every row of some files by its keys, deleted ones too, and moves none. */
  public void scan(List<DataFile> files, List<Column> keys, Routing routing) {
    List<KeyScan> scans =
        workers.stream().map(worker -> new KeyScan(table, keys, routing, worker)).toList();
    Parallel.run(
        files.size(),
        workers.size(),
        (thread, at) -> scans.get(thread).read(files.get(at), resources.sharedTextBytes()));
  }

  @Override
  public Map<Integer, WrittenFile> rewrite(RewriteTask task) {
    Survey survey = Survey.of(table, task.inputs(), workers.size());
    List<Split.Unit> units = survey.units();
    List<Split> splits = Split.of(units, task.layout().shape().rowGroups(), resources.batchBytes());
    AtomicIntegerArray rowsWrittenByBatch =
        new AtomicIntegerArray(splits.stream().mapToInt(Split::batches).sum());
    long widestRow =
        units.stream().mapToLong(unit -> unit.widestColumnBytes() / unit.rows()).max().orElse(0);
    Rewriter affordable =
        new Rewriter(
            table,
            resources,
            workers.subList(0, Math.min(workers.size(), resources.threadsFor(widestRow))));
    Map<Integer, WrittenFile> outputs =
        affordable.writeInWaves(task, survey.format(), splits, rowsWrittenByBatch);
    checkEachRowOnce(splits, rowsWrittenByBatch);
    if (task.verifyAll()) {
      verifyAll(task.inputs(), List.copyOf(outputs.values()));
    }
    return outputs;
  }

  private Map<Integer, WrittenFile> writeInWaves(
      RewriteTask task,
      FileFormat format,
      List<Split> splits,
      AtomicIntegerArray rowsWrittenByBatch) {
    int files = task.layout().shape().files();
    int waves =
        Math.min(files, resources.waves(task.inputs().stream().mapToLong(DataFile::bytes).sum()));
    int filesPerWave = (files + waves - 1) / waves;
    Map<Integer, WrittenFile> outputs = new TreeMap<>();
    for (int from = 0; from < files; ) {
      Wave wave = new Wave(task, format, from, Math.min(files, from + filesPerWave));
      try {
        route(wave, splits);
        write(wave, workers, resources, rowsWrittenByBatch).forEach(slot -> slot.addTo(outputs));
        from = wave.toFile();
      } catch (TempSpace.Exhausted e) {
        filesPerWave = (wave.toFile() - from) / 2;
        if (filesPerWave == 0) {
          throw InlayException.failed(
              "Cannot spill the rows of one file to "
                  + resources.temp().directory()
                  + ": "
                  + e.getMessage()
                  + ". Free some space there, or use --temp-dir, more --memory or a smaller --target-file-size.",
              e);
        }
      } finally {
        workers.stream().filter(worker -> worker.spool.hasSpilled()).forEach(Worker::shed);
        workers.forEach(worker -> run(worker.spool::close));
      }
    }
    return outputs;
  }

  private void route(Wave wave, List<Split> splits) {
    List<Router> routers = new ArrayList<>();
    for (Worker worker : workers) {
      worker.sharedTexts.reset(resources.sharedTextBytes());
      run(() -> worker.spool.reset(wave.toBucket()));
      routers.add(new Router(wave, worker, routers.size()));
    }
    Parallel.run(
        splits.size(),
        workers.size(),
        (thread, at) ->
            run(
                () -> {
                  try (OpenFiles files = new OpenFiles()) {
                    files.open(table, splits.get(at));
                    routers.get(thread).route(splits.get(at), files.rowGroups());
                  }
                }));
    if (workers.stream().anyMatch(worker -> worker.spool.hasSpilled())) {
      Parallel.run(workers.size(), workers.size(), (thread, at) -> workers.get(at).spool.spill());
      workers.forEach(Worker::shed);
    }
  }

  static List<OutputSlot> write(
      Wave wave, List<Worker> workers, Resources resources, AtomicIntegerArray rowsWrittenByBatch) {
    MergedTexts texts =
        new MergedTexts(
            workers.stream().map(worker -> worker.sharedTexts).toList(),
            wave.format().columns().size());
    List<RowGroupBuilder> builders =
        workers.stream()
            .map(worker -> new RowGroupBuilder(wave, worker, workers, texts, rowsWrittenByBatch))
            .toList();
    List<OutputSlot> slots =
        IntStream.range(wave.fromFile(), wave.toFile())
            .mapToObj(file -> new OutputSlot(wave, file))
            .toList();
    try {
      Parallel.run(
          wave.toBucket() - wave.fromBucket(),
          workers.size(),
          (thread, at) -> {
            OutputSlot slot = slots.get(at / wave.task().layout().shape().rowGroupsPerFile());
            try {
              run(
                  () -> {
                    builders
                        .get(thread)
                        .build(wave.fromBucket() + at, resources.rowGroupWeight(), slot);
                    slot.complete(wave.fromBucket() + at, workers.get(thread).codecs);
                  });
            } catch (RuntimeException | Error e) {
              slot.abandon();
              throw e;
            }
          });
    } finally {
      slots.forEach(OutputSlot::close);
    }
    return slots;
  }

  private static void checkEachRowOnce(List<Split> splits, AtomicIntegerArray rowsWrittenByBatch) {
    for (Split split : splits) {
      for (int batch = 0; batch < split.batches(); batch++) {
        if (rowsWrittenByBatch.get(split.firstBatch() + batch) != split.liveRowsOfBatch(batch)) {
          throw Verifier.mismatch(
              "the rows of " + split.units().get(0).file().path() + " were not each written once",
              null);
        }
      }
    }
  }

  private void verifyAll(List<DataFile> inputs, List<WrittenFile> outputs) {
    AtomicLong difference = new AtomicLong();
    Parallel.run(
        inputs.size() + outputs.size(),
        workers.size(),
        (thread, at) -> {
          Verifier verifier = new Verifier(workers.get(thread).codecs);
          difference.addAndGet(
              at < inputs.size()
                  ? verifier.sumOfInput(table, inputs.get(at))
                  : -verifier.sumOfOutput(outputs.get(at - inputs.size()).file()));
        });
    Verifier.checkNoDifference(inputs, difference.get());
  }

  interface Step {
    void run() throws IOException;
  }

  static void run(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw InlayException.failed(
          "Cannot write the new files: "
              + e.getMessage()
              + ". Every row is still in the table. Check its disk's free space and permissions, then run again.",
          e);
    }
  }

  @Override
  public void close() {
    workers.forEach(worker -> run(worker::close));
  }
}
