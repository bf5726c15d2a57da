package dev.inlay.table.s3;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.ByteRange;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an object that its reader expects, fetched in few large requests and kept while it
 * moves between columns. The block after the one being read is fetched in the background. Not
 * thread-safe.
 */
final class Blocks implements AutoCloseable {
  /** A request costs about as much as moving this many bytes. */
  private static final int GAP_BYTES = 256 << 10;

  private static final int MAX_HELD = 8;

  private final RangeStream.Source source;
  private final NavigableMap<Long, Integer> sizes = new TreeMap<>();
  private final Map<Long, Block> held = new LinkedHashMap<>(16, 0.75f, true);

  private static final class Block {
    final byte[] data;
    final CompletableFuture<Void> fetched;

    Block(byte[] data, CompletableFuture<Void> fetched) {
      this.data = data;
      this.fetched = fetched;
    }

    /** A fetch that failed is left to the reader, which repeats it and reports its error. */
    boolean await() {
      return fetched.handle((done, failure) -> failure == null).join();
    }
  }

  Blocks(RangeStream.Source source, List<ByteRange> expected, long length) {
    this.source = source;
    long from = 0;
    long to = 0;
    for (ByteRange range :
        expected.stream().sorted(Comparator.comparingLong(ByteRange::from)).toList()) {
      if (from == to || range.from() > to + GAP_BYTES) {
        divide(from, to);
        from = Math.max(to, range.from());
        to = from;
      }
      to = Math.max(to, Math.min(length, range.to()));
    }
    divide(from, to);
  }

  private void divide(long from, long to) {
    for (long start = from; start < to; start += ReadBuffers.BYTES) {
      sizes.put(start, (int) Math.min(ReadBuffers.BYTES, to - start));
    }
  }

  /** Returns 0 if the position is not expected, or no memory is left for its block. */
  int read(long position, byte[] target, int from, int wanted) {
    Map.Entry<Long, Integer> entry = sizes.floorEntry(position);
    if (entry == null || position >= entry.getKey() + entry.getValue()) {
      return 0;
    }
    long start = entry.getKey();
    Block block = held.get(start);
    boolean isNew = block == null;
    block = isNew ? fetch(start) : block;
    if (block == null) {
      return 0;
    }
    Long next = sizes.higherKey(start);
    if (next != null
        && !held.containsKey(next)
        && (isNew || position - start > entry.getValue() / 2)) {
      fetch(next);
    }
    if (!block.await()) {
      close();
      sizes.clear();
      return 0;
    }
    int count = (int) Math.min(wanted, start + entry.getValue() - position);
    System.arraycopy(block.data, (int) (position - start), target, from, count);
    return count;
  }

  /** Returns null if no memory is left. */
  private @Nullable Block fetch(long start) {
    int size = requireNonNull(sizes.get(start));
    if (held.size() >= MAX_HELD) {
      Iterator<Block> oldest = held.values().iterator();
      release(oldest.next());
      oldest.remove();
    }
    byte[] data = ReadBuffers.take(size);
    if (data == null) {
      return null;
    }
    Block block = new Block(data, ReadBuffers.fill(source, start, data, size));
    held.put(start, block);
    return block;
  }

  private static void release(Block block) {
    block.await();
    ReadBuffers.giveBack(block.data);
  }

  @Override
  public void close() {
    held.values().forEach(Blocks::release);
    held.clear();
  }
}
