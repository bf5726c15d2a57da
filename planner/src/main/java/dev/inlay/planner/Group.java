package dev.inlay.planner;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.zorder.KeySample;
import dev.inlay.zorder.Layout;
import dev.inlay.zorder.Parts;
import dev.inlay.zorder.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files that merge exactly, share one layout and are committed together. They are of one partition,
 * unless they move to new ones.
 */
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

  private final @Nullable Scatter scatter;

  Group(List<FileFacts> inputs, Goal goal, Sizing sizing, Usage usage, long expectedBytes) {
    this(inputs, goal, sizing, usage, sizing.shape(inputs, expectedBytes), null);
  }

  Group(List<FileFacts> inputs, Goal goal, Sizing sizing, Usage usage, Scatter scatter) {
    this(inputs, goal, sizing, usage, scatter.shape(), scatter);
  }

  private Group(
      List<FileFacts> inputs,
      Goal goal,
      Sizing sizing,
      Usage usage,
      Shape shape,
      @Nullable Scatter scatter) {
    this.scatter = scatter;
    this.usage = usage;
    this.inputs = inputs;
    this.goal = goal;
    this.sizing = sizing;
    this.shape = shape;
    rows = FileFacts.rows(inputs);
  }

  public String partition() {
    return inputs.get(0).file().partition();
  }

  /** What its layout routes rows by. */
  public List<Column> columns() {
    return scatter == null ? goal.keys() : scatter.columns(goal.keys());
  }

  /**
   * The new partition of each new file, by its number; empty if they stay in {@link #partition}.
   */
  public List<NewPartition> newPartitions() {
    return scatter == null ? List.of() : scatter.partitionOfFiles();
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
    return FileFacts.weight(inputs);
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
    long leaves =
        scatter == null ? shape.leaves() : scatter.shapes().stream().mapToLong(Shape::leaves).sum();
    long wanted = Math.max((long) SAMPLED_PER_FILE * shape.files(), SAMPLED_PER_PAGE * leaves);
    long affordable = sizing.limits().memoryBytes() / SAMPLE_BYTES_PER_VALUE / columns().size();
    long picks = leaves == 1 ? 0 : Math.max(2 * leaves, Math.min(wanted, affordable));
    Samples samples = new Samples(columns(), reader, threads);
    List<FileFacts.RowGroupFacts> rowGroups = FileFacts.rowGroups(inputs);
    return new Cuts(this, samples, samples.join(rowGroups, samples.readAll(rowGroups, picks)));
  }

  /** Lays a sample of its {@link #columns} out. */
  Layout layout(KeySample sample) {
    if (scatter == null) {
      return layout(sample, shape);
    }
    KeySample ofKeys = new KeySample(sample.rows(), sample.keys().subList(0, goal.keys().size()));
    return scatter.around(layout(ofKeys, scatter.parts(sample, columns())), goal.keys());
  }

  /** Lays a sample of its keys out. */
  Layout layout(KeySample sample, Shape leaves) {
    return layout(sample, Parts.one(leaves));
  }

  Layout layout(KeySample sample, Parts parts) {
    return goal.strategy().layout(sample, parts, usage.demand(inputs, sample));
  }

  boolean isDivided() {
    return scatter != null;
  }

  Goal goal() {
    return goal;
  }

  List<FileFacts> inputs() {
    return inputs;
  }
}
