package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.rewriter.column.Codecs;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The segments that one thread has routed, by bucket. Past its memory budget it moves them all to
 * its spill file and starts over. There is no merge: a bucket is read back whole, or in {@link
 * #parts} if it outgrew its plan.
 *
 * <p>Either no spool of a rewrite has spilled, and buckets are read where they lie, or all end with
 * {@link #spill}, and each thread loads buckets into the memory of its own spool.
 */
public final class Spool implements Closeable {
  private final long budgetBytes;
  private final TempSpace space;
  private final SpillFile.Scratch scratch;
  private final Arena arena;
  private final List<List<Segment>> buckets = new ArrayList<>();
  private long[] weights = {};
  private long segments;
  private @Nullable SpillFile file;

  /** The batches from {@code from} up to, but not including, {@code to}. */
  public record Part(int from, int to) {
    static final Part ALL = new Part(0, Integer.MAX_VALUE);
  }

  public Spool(long budgetBytes, TempSpace space, Codecs codecs) {
    this.budgetBytes = budgetBytes;
    this.space = space;
    scratch = new SpillFile.Scratch(codecs, new Buffer(), new Buffer());
    arena = new Arena(budgetBytes);
  }

  /** Starts over, empty. */
  public void reset(int bucketCount) throws IOException {
    close();
    arena.clear();
    segments = 0;
    weights = new long[bucketCount];
    buckets.clear();
    for (int bucket = 0; bucket < bucketCount; bucket++) {
      buckets.add(new ArrayList<>());
    }
  }

  /** Adds a segment whose body the caller writes before the next call. */
  Segment add(int bucket, int column, int batch, int bodyBytes, long extraWeight) {
    int length = Segment.HEADER_BYTES + bodyBytes;
    if (arena.bytesInUse() + segments * Segment.INDEX_BYTES + length > budgetBytes) {
      spill();
    }
    int from = arena.allocate(length);
    Segment.writeHeader(
        arena.latest(), from, column, batch, length, extraWeight + length + Segment.INDEX_BYTES);
    Segment segment = new Segment(arena.latest(), from);
    buckets.get(bucket).add(segment);
    weights[bucket] += segment.weight();
    segments++;
    return segment;
  }

  /** Adds a copy of a segment that another process has routed. */
  public void adopt(int bucket, Segment segment) {
    int body = segment.length() - Segment.HEADER_BYTES;
    long extraWeight = (long) segment.weight() - segment.length() - Segment.INDEX_BYTES;
    Segment copy = add(bucket, segment.column(), segment.batch(), body, extraWeight);
    System.arraycopy(segment.data, segment.from, copy.data, copy.from, segment.length());
  }

  /** Lets go of the memory that no segment is using. */
  public void trim() {
    arena.trim();
  }

  public boolean hasSpilled() {
    return file != null;
  }

  /** Moves every segment from memory to disk. */
  public void spill() {
    try {
      if (file == null) {
        file = new SpillFile(space);
      }
      for (int bucket = 0; bucket < buckets.size(); bucket++) {
        file.append(bucket, buckets.get(bucket), scratch);
        buckets.get(bucket).clear();
      }
    } catch (IOException e) {
      throw new TempSpace.Exhausted(e);
    }
    arena.clear();
    segments = 0;
  }

  /**
   * Divides a bucket's batches into ranges that each weigh at most the limit, unless a single batch
   * does not.
   */
  public List<Part> parts(List<Spool> all, int bucket, long weightLimit) throws IOException {
    long total = all.stream().mapToLong(spool -> spool.weights[bucket]).sum();
    if (total <= weightLimit) {
      return total == 0 ? List.of() : List.of(Part.ALL);
    }
    Map<Integer, Long> byBatch = new TreeMap<>();
    forEach(
        all,
        bucket,
        Part.ALL,
        segment -> byBatch.merge(segment.batch(), (long) segment.weight(), Long::sum));
    List<Part> parts = new ArrayList<>();
    int from = 0;
    long weight = 0;
    for (Map.Entry<Integer, Long> batch : byBatch.entrySet()) {
      if (weight > 0 && weight + batch.getValue() > weightLimit) {
        parts.add(new Part(from, batch.getKey()));
        from = batch.getKey();
        weight = 0;
      }
      weight += batch.getValue();
    }
    parts.add(new Part(from, Integer.MAX_VALUE));
    return parts;
  }

  /**
   * Returns a part's segments by column and batch. They are valid until the next call on this
   * spool.
   */
  public List<Segment> load(List<Spool> all, int bucket, Part part) throws IOException {
    if (hasSpilled()) {
      arena.clear();
    }
    List<Segment> loaded = new ArrayList<>();
    forEach(
        all,
        bucket,
        part,
        segment -> {
          if (segment.batch() >= part.from && segment.batch() < part.to) {
            loaded.add(hasSpilled() ? keep(segment) : segment);
          }
        });
    loaded.sort(Segment.BY_COLUMN_AND_BATCH);
    return loaded;
  }

  private Segment keep(Segment segment) {
    int from = arena.allocate(segment.length());
    System.arraycopy(segment.data, segment.from, arena.latest(), from, segment.length());
    return new Segment(arena.latest(), from);
  }

  private void forEach(List<Spool> all, int bucket, Part part, Consumer<Segment> visitor)
      throws IOException {
    for (Spool spool : all) {
      spool.buckets.get(bucket).forEach(visitor);
      if (spool.file != null) {
        spool.file.forEach(bucket, part, scratch, visitor);
      }
    }
  }

  @Override
  public void close() throws IOException {
    SpillFile open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }
}
