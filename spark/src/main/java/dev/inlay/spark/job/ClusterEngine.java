package dev.inlay.spark.job;

import dev.inlay.cli.job.Engine;
import dev.inlay.cli.job.Machine;
import dev.inlay.cli.job.Needs;
import dev.inlay.planner.Group;
import dev.inlay.planner.Limits;
import dev.inlay.rewriter.Resources;
import dev.inlay.rewriter.Rewriting;
import dev.inlay.rewriter.shuffle.TempSpace;
import dev.inlay.spark.bridge.Cluster;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Rewrites groups on a cluster, as many side by side as keep it busy and fit the driver's heap. */
final class ClusterEngine implements Engine {
  /** A batch that is divided among more buckets leaves each too few rows. */
  static final int MAX_BUCKETS = 4096;

  private static final long LEAST_TASK_BYTES = 64 << 20;

  /** A larger group's tree would not fit, nor a sample that gives its files even sizes. */
  private static final long GROUP_BYTES_PER_HEAP_BYTE = 500;

  /** The row groups of a larger one could outnumber the leaves that a tree may have. */
  private static final long MAX_GROUP_BYTES = 32_000_000_000_000L;

  /** Each group of a round draws its full sample, as if it had the heap to itself. */
  private static final long ROUND_BYTES_PER_HEAP_BYTE = 100;

  /** A minute or two of work, after which it can be committed. */
  private static final long ROUND_BYTES_PER_CORE = 4_000_000_000L;

  private static final int ROUND_GROUPS_PER_CORE = 32;
  private static final int MAX_GROUPS_AT_ONCE = 256;

  /** Spark's default codec packs segments less tightly than Parquet's encodings. */
  private static final double SHUFFLE_GROWTH = 2;

  private final Table table;
  private final Machine driver;
  private final Jobs jobs;
  private final Desk desk;
  private final Resources share;
  private final int maxBuckets;

  static Starter starter(Cluster cluster, int maxBuckets) {
    // One for all tables of a command, as executors remember its numbers from table to table.
    Desk desk = new Desk();
    return (table, machine, rewriter, progress) ->
        new ClusterEngine(table, machine, new Jobs(cluster, progress), desk, maxBuckets);
  }

  private ClusterEngine(Table table, Machine driver, Jobs jobs, Desk desk, int maxBuckets) {
    this.table = table;
    this.driver = driver;
    this.maxBuckets = maxBuckets;
    this.jobs = jobs;
    this.desk = desk;
    long taskBytes = jobs.start(desk);
    if (taskBytes < LEAST_TASK_BYTES) {
      throw InlayException.refused(
          "Spark's settings leave each task less than 64 MB of memory. Raise --executor-memory (in local mode, --driver-memory) to about 1g for each core.");
    }
    share = new Resources(1, taskBytes, new TempSpace(driver.tempDirectory(), 0));
  }

  @Override
  public int cores() {
    return jobs.cores();
  }

  @Override
  public long rowGroupWeight() {
    return share.rowGroupWeight();
  }

  @Override
  public long groupBytes() {
    return Math.max(
        Limits.GROUP_BYTES,
        Math.min(MAX_GROUP_BYTES, driver.heapBytes() * GROUP_BYTES_PER_HEAP_BYTE));
  }

  @Override
  public Needs needs(List<Group> groups, Machine machine) {
    long largest =
        rounds(groups).stream()
            .mapToLong(round -> round.stream().mapToLong(Group::expectedBytes).sum())
            .max()
            .orElse(0);
    return new Needs(driver.heapBytes(), null, (long) (largest * SHUFFLE_GROWTH), 1);
  }

  @Override
  public List<List<Group>> rounds(List<Group> groups) {
    int cores = cores();
    long maxBytes =
        Math.min(cores * ROUND_BYTES_PER_CORE, driver.heapBytes() * ROUND_BYTES_PER_HEAP_BYTE);
    List<List<Group>> rounds = new ArrayList<>();
    for (int from = 0, to; from < groups.size(); from = to) {
      long bytes = groups.get(from).bytes();
      for (to = from + 1; to < groups.size() && to - from < cores * ROUND_GROUPS_PER_CORE; to++) {
        bytes += groups.get(to).bytes();
        if (bytes > maxBytes) {
          break;
        }
      }
      rounds.add(groups.subList(from, to));
    }
    return rounds;
  }

  @Override
  public void run(List<Group> round, Transaction transaction, BiConsumer<Group, Rewriting> work) {
    // Twice the cores, since a group leaves the cluster idle while the driver cuts it.
    int atOnce = Math.min(round.size(), Math.min(MAX_GROUPS_AT_ONCE, 2 * cores()));
    ClusterRewriter.Share each =
        new ClusterRewriter.Share(
            Math.max(1, driver.threads() / atOnce),
            Math.max(1, cores() / atOnce),
            share,
            maxBuckets);
    Parallel.run(
        round.size(),
        atOnce,
        (thread, at) ->
            work.accept(round.get(at), new ClusterRewriter(table, transaction, jobs, desk, each)));
  }
}
