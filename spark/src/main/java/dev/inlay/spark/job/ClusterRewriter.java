package dev.inlay.spark.job;

import dev.inlay.rewriter.DividedRewrite;
import dev.inlay.rewriter.Resources;
import dev.inlay.rewriter.RewriteTask;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.rewriter.Split;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.RowWindow;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.zorder.KeyRows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/**
 * Has a cluster sample and rewrite one group. The driver reads only footers, and gets back picks of
 * the keys, statistics and checksums.
 */
final class ClusterRewriter implements Rewriting {
  /** Footers and names are waited for, not worked for. */
  private static final int REQUESTS_PER_THREAD = 8;

  private static final long TASK_INPUT_BYTES = 128 << 20;
  private static final int MAX_READING_TASKS = 16_384;

  /** So that a slow task leaves few cores idle. */
  private static final int TASKS_PER_CORE = 3;

  /** Routed rows take up to about this many times their size in Parquet. */
  private static final int ROUTED_GROWTH = 6;

  private final Table table;
  private final Transaction transaction;
  private final Jobs jobs;
  private final Desk desk;
  private final Share share;
  private final Inputs inputs;

  /**
   * What one group may use.
   *
   * @param threads of the driver
   * @param cores of the cluster
   * @param task the resources of each task
   */
  record Share(int threads, int cores, Resources task, int maxBuckets) {}

  ClusterRewriter(Table table, Transaction transaction, Jobs jobs, Desk desk, Share share) {
    this.table = table;
    this.transaction = transaction;
    this.jobs = jobs;
    this.desk = desk;
    this.share = share;
    inputs = new Inputs(table, desk, requests());
  }

  @Override
  public int threads() {
    return share.threads;
  }

  private int requests() {
    return share.threads * REQUESTS_PER_THREAD;
  }

  @Override
  public List<KeyRows> sample(List<RowWindow> windows, List<Column> keys) {
    if (windows.isEmpty()) {
      return List.of();
    }
    inputs.add(windows.stream().map(RowWindow::file));
    long bytes =
        windows.stream()
            .mapToLong(window -> window.rows() * (window.file().bytes() / window.file().rows()))
            .sum();
    List<Task.Sample> tasks =
        Jobs.divide(windows, RowWindow::rows, readingTasks(bytes)).stream()
            .map(some -> sampleTask(some, keys))
            .toList();
    return ofUnchangedInputs(
            () -> jobs.run("Sample the keys of " + table.location(), tasks, KeyRows[].class))
        .stream()
        .flatMap(Arrays::stream)
        .toList();
  }

  private Task.Sample sampleTask(List<RowWindow> windows, List<Column> keys) {
    return new Task.Sample(
        share.task.memoryBytes(),
        inputs.places(windows.stream().map(RowWindow::file)),
        windows.stream()
            .map(
                window ->
                    new RowWindow(
                        inputs.standIn(window.file()),
                        window.rowGroup(),
                        window.rows(),
                        window.picks()))
            .toList(),
        keys);
  }

  @Override
  public Map<Integer, WrittenFile> rewrite(RewriteTask task) {
    inputs.add(task.inputs().stream());
    long bytes = task.inputs().stream().mapToLong(DataFile::bytes).sum();
    int parts = tasks(bytes * ROUTED_GROWTH / share.task.unspilledBytes(), share.maxBuckets);
    DividedRewrite divided =
        new DividedRewrite(table, task, requests(), share.task, parts, share.maxBuckets);
    if (divided.splits().isEmpty()) {
      return Map.of();
    }
    List<Task.Route> routes =
        Jobs.divide(divided.splits(), Split::rows, readingTasks(bytes)).stream()
            .map(this::routeTask)
            .toList();
    try (Attempts attempts = desk.open(task, transaction, requests())) {
      Task.Rewrite shared =
          new Task.Rewrite(
              share.task.memoryBytes(), attempts.id(), divided.division(), task.verifyAll());
      DoubleConsumer progress = inRows(task);
      List<Task.Written> winners =
          ofUnchangedInputs(
              () -> jobs.shuffle("Rewrite " + table.location(), shared, routes, progress));
      progress.accept(1);
      divided.checkEachRowOnce(winners.stream().mapToLong(Task.Written::tally).sum());
      if (task.verifyAll()) {
        divided.checkSameRows(
            digest(task.inputs(), readingTasks(bytes)),
            winners.stream().mapToLong(Task.Written::digest).sum());
      }
      Map<Integer, WrittenFile> files = new TreeMap<>();
      winners.stream()
          .flatMap(part -> part.files().stream())
          .forEach(
              file ->
                  files.put(
                      file.number(),
                      new WrittenFile(
                          attempts.keep(file.ticket()),
                          file.bytes(),
                          file.rows(),
                          divided.division().format().schema(),
                          file.rowGroupOffsets(),
                          file.columns())));
      return files;
    }
  }

  private Task.Route routeTask(List<Split> splits) {
    return new Task.Route(
        inputs.places(
            splits.stream().flatMap(split -> split.units().stream()).map(Split.Unit::file)),
        splits.stream().map(split -> split.withFiles(inputs::standIn)).toList());
  }

  private long digest(List<DataFile> files, int taskCount) {
    List<Task.DigestInputs> tasks =
        Jobs.divide(files, DataFile::bytes, taskCount).stream()
            .map(
                some ->
                    new Task.DigestInputs(
                        share.task.memoryBytes(),
                        inputs.places(some.stream()),
                        some.stream().map(inputs::standIn).toList()))
            .toList();
    return ofUnchangedInputs(() -> jobs.run("Verify " + table.location(), tasks, Long.class))
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private int readingTasks(long bytes) {
    return tasks(bytes / TASK_INPUT_BYTES, MAX_READING_TASKS);
  }

  /** A whole number for each core, if there are few. */
  private int tasks(long wanted, int most) {
    return (int)
        Math.min(
            most, Math.max(TASKS_PER_CORE, (wanted + share.cores - 1) / share.cores) * share.cores);
  }

  /** The job counts each row twice. */
  private static DoubleConsumer inRows(RewriteTask task) {
    long work = 2 * task.inputs().stream().mapToLong(DataFile::liveRows).sum();
    AtomicLong told = new AtomicLong();
    return done -> {
      long now = Math.max(told.get(), Math.round(Math.min(1, done) * work));
      task.progress().accept(now - told.getAndSet(now));
    };
  }

  /** An input that another writer has changed is a conflict, whatever a task made of it. */
  private <R> R ofUnchangedInputs(Supplier<R> job) {
    R result;
    try {
      result = job.get();
    } catch (InlayException e) {
      inputs.checkUnchanged();
      throw e;
    }
    inputs.checkUnchanged();
    return result;
  }
}
