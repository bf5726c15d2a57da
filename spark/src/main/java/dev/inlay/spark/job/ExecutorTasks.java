package dev.inlay.spark.job;

import static java.util.Objects.requireNonNull;

import dev.inlay.rewriter.Division;
import dev.inlay.rewriter.PartRewriter;
import dev.inlay.rewriter.Resources;
import dev.inlay.rewriter.shuffle.Parcel;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.spark.bridge.Executor;
import dev.inlay.spark.bridge.TaskFailure;
import dev.inlay.spark.bridge.Tasks;
import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/** Does the tasks of one executor, with rewriters whose buffers outlive a task. */
public final class ExecutorTasks implements Tasks {
  private final Executor executor;
  private final ExecutorFiles files;
  private final Deque<PartRewriter> idle = new ConcurrentLinkedDeque<>();

  /** By the very array, which an executor keeps for as long as its rewrite lasts. */
  private final Map<byte[], Task.Rewrite> rewrites =
      Collections.synchronizedMap(new WeakHashMap<>());

  public ExecutorTasks(Executor executor) {
    this.executor = executor;
    // The libraries would quote credentials in what they log.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    files = new ExecutorFiles(executor);
  }

  @Override
  public byte[] run(byte[] message) {
    return guarded(
        () -> {
          Task task = Wire.decode(message, Task.class);
          return with(task.memoryBytes(), rewriter -> Wire.encode(task.run(rewriter, files)));
        });
  }

  @Override
  public Routed route(byte[] shared, byte[] task) {
    return guarded(() -> new Parcels(rewrite(shared), Wire.decode(task, Task.Route.class)));
  }

  @Override
  public byte[] write(byte[] shared, int part, Iterator<byte[]> parcels) {
    return guarded(
        () -> {
          Task.Rewrite rewrite = rewrite(shared);
          return with(rewrite.memoryBytes(), rewriter -> attempt(rewrite, part, parcels, rewriter));
        });
  }

  /** An attempt that returns nothing cannot win, so it may take its own files back. */
  private byte[] attempt(
      Task.Rewrite rewrite, int part, Iterator<byte[]> parcels, PartRewriter rewriter) {
    Map<Integer, Desk.Grant> grants = new HashMap<>();
    try {
      PartRewriter.Written written =
          rewriter.write(
              rewrite.division(),
              part,
              parcels,
              number -> {
                Desk.Grant grant = files.ask(new Desk.NewFile(rewrite.id(), number));
                grants.put(number, grant);
                return files.newFile(grant.place());
              },
              this::stopIfCancelled);
      long digest =
          rewrite.verify()
              ? written.files().values().stream()
                  .mapToLong(file -> rewriter.digest(file.file()))
                  .sum()
              : 0;
      if (!files.ask(new Desk.IsOpen(rewrite.id()))) {
        throw new CancellationException();
      }
      List<Task.File> made = new ArrayList<>();
      written
          .files()
          .forEach(
              (number, file) ->
                  made.add(
                      new Task.File(
                          number,
                          requireNonNull(grants.get(number)).ticket(),
                          file.bytes(),
                          file.rows(),
                          file.rowGroupOffsets(),
                          file.columns())));
      return Wire.encode(new Task.Written(made, written.tally(), digest));
    } catch (RuntimeException e) {
      try {
        grants.values().forEach(grant -> files.takeBack(grant.place()));
      } catch (InlayException left) {
        e.addSuppressed(left);
      }
      throw e;
    }
  }

  private Task.Rewrite rewrite(byte[] shared) {
    return rewrites.computeIfAbsent(shared, bytes -> Wire.decode(bytes, Task.Rewrite.class));
  }

  private void stopIfCancelled(long rows) {
    if (executor.isCancelled()) {
      throw new CancellationException();
    }
  }

  private PartRewriter take(long memoryBytes) {
    PartRewriter rewriter = idle.poll();
    return rewriter != null
        ? rewriter
        : new PartRewriter(
            new Resources(1, memoryBytes, new TempSpace(executor.tempDirectory(), Long.MAX_VALUE)));
  }

  private byte[] with(long memoryBytes, Function<PartRewriter, byte[]> work) {
    PartRewriter rewriter = take(memoryBytes);
    try {
      byte[] result = work.apply(rewriter);
      idle.push(rewriter);
      return result;
    } catch (RuntimeException | Error e) {
      rewriter.close();
      throw e;
    }
  }

  private <R> R guarded(Supplier<R> work) {
    try {
      return work.get();
    } catch (InlayException e) {
      throw new TaskFailure(e.kind().name(), Secrets.hide(String.valueOf(e.getMessage())));
    } catch (TempSpace.Exhausted e) {
      throw new TaskFailure(
          InlayException.Kind.FAILED.name(),
          "An executor cannot spill rows to "
              + executor.tempDirectory()
              + ": "
              + e.getMessage()
              + ". Free some space in spark.local.dir, or raise --executor-memory.");
    } catch (RuntimeException e) {
      TaskFailure failure = new TaskFailure("", Secrets.hide(e.toString()));
      failure.setStackTrace(e.getStackTrace());
      throw failure;
    }
  }

  private final class Parcels implements Routed {
    private final Division division;
    private final PartRewriter rewriter;
    private final Iterator<Parcel> parcels;
    private boolean drained;

    Parcels(Task.Rewrite rewrite, Task.Route task) {
      division = rewrite.division();
      rewriter = take(rewrite.memoryBytes());
      parcels =
          rewriter.route(
              division,
              files.source(task.inputs()),
              task.splits(),
              ExecutorTasks.this::stopIfCancelled);
    }

    @Override
    public boolean hasNext() {
      drained = !guarded(parcels::hasNext);
      return !drained;
    }

    @Override
    public Map.Entry<Integer, byte[]> next() {
      Parcel parcel = guarded(parcels::next);
      return Map.entry(division.partOfBucket(parcel.bucket()), parcel.bytes());
    }

    @Override
    public void close() {
      if (drained) {
        idle.push(rewriter);
      } else {
        rewriter.close();
      }
    }
  }
}
