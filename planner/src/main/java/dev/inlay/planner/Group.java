package dev.inlay.planner;

import dev.inlay.table.DataFile;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Shape;
import java.util.List;

/** Files of one partition that merge exactly, share one layout and are committed together. */
public final class Group {
  /** Gives file sizes a standard error of about 3%. */
  private static final int SAMPLED_PER_FILE = 1000;

  private static final int SAMPLED_PER_PAGE = 32;
  private static final int SAMPLE_BYTES_PER_VALUE = 400;

  private final List<FileFacts> inputs;
  private final Goal goal;
  private final Sizing sizing;
  private final Usage usage;
  private final Shape shape;
  private final long rows;

  Group(List<FileFacts> inputs, Goal goal, Sizing sizing, Usage usage, long expectedBytes) {
    this.usage = usage;
    this.inputs = inputs;
    this.goal = goal;
    this.sizing = sizing;
    shape = sizing.shape(inputs, expectedBytes);
    rows = FileFacts.rows(inputs);
  }

  public String partition() {
    return inputs.get(0).file().partition();
  }

  public List<DataFile> files() {
    return inputs.stream().map(FileFacts::file).toList();
  }

  public long bytes() {
    return inputs.stream().mapToLong(input -> input.file().bytes()).sum();
  }

  /** What its new files are expected to take. */
  public long expectedBytes() {
    return FileFacts.dataBytes(inputs);
  }

  public long liveRows() {
    return inputs.stream().mapToLong(input -> input.file().liveRows()).sum();
  }

  public long rows() {
    return rows;
  }

  /** About what its rows take in memory between routing and writing. */
  public long uncompressedBytes() {
    return inputs.stream().mapToLong(FileFacts::weight).sum();
  }

  public Shape shape() {
    return shape;
  }

  /** The same files, cut for rows that turned out to take this many bytes when written. */
  Group resized(long outputBytes) {
    return new Group(inputs, goal, sizing, usage, outputBytes);
  }

  /**
   * Places the cuts exactly, on a sample drawn from every row. This reads the group's key columns
   * whole.
   */
  public Cuts cut(KeyReader reader, int threads) {
    long wanted =
        Math.max((long) SAMPLED_PER_FILE * shape.files(), (long) SAMPLED_PER_PAGE * shape.leaves());
    long affordable = sizing.limits().memoryBytes() / SAMPLE_BYTES_PER_VALUE / goal.keys().size();
    long picks =
        shape.leaves() == 1 ? 0 : Math.max(2L * shape.leaves(), Math.min(wanted, affordable));
    Samples samples = new Samples(goal.keys(), reader, threads);
    List<FileFacts.RowGroupFacts> rowGroups = FileFacts.rowGroups(inputs);
    return new Cuts(this, samples, samples.join(rowGroups, samples.readAll(rowGroups, picks)));
  }

  /** Lays a sample of its keys out. */
  Layout layout(KeySample sample, Shape leaves) {
    return goal.strategy().layout(sample, leaves, usage.demand(inputs, sample));
  }

  Goal goal() {
    return goal;
  }

  List<FileFacts> inputs() {
    return inputs;
  }
}
