package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.TextPool;
import java.util.ArrayList;
import java.util.List;

/**
 * The texts that one thread has seen repeat, per column, for a whole group of files. Such a text is
 * then moved as a small number and compared with the cuts once. All columns draw on one budget.
 */
public final class SharedTexts {
  /** Beyond this a lookup misses the cache, and costs more than the copy it saves. */
  private static final int MAX_COLUMN_BYTES = 16 << 20;

  /** What the pool's index takes per text, at worst. */
  private static final int OVERHEAD_BYTES = 72;

  private final List<TextPool> pools = new ArrayList<>();
  private long room;

  public void reset(long budgetBytes) {
    pools.clear();
    room = budgetBytes;
  }

  public TextPool pool(int column) {
    while (pools.size() <= column) {
      pools.add(new TextPool());
    }
    return pools.get(column);
  }

  /**
   * Returns the text's id in the pool, or {@link TextPool#DECLINED}. Entries of a dictionary are
   * known to be distinct, so they are no trial of repeats.
   */
  int share(TextPool pool, byte[] source, int from, int length, int hash, boolean fromDictionary) {
    boolean hasRoom = length < room && length < MAX_COLUMN_BYTES - pool.bytes().size();
    int known = pool.count();
    int id =
        fromDictionary && hasRoom
            ? pool.intern(source, from, length, hash)
            : pool.offer(source, from, length, hash, hasRoom);
    if (id == known) {
      room -= 2L * length + OVERHEAD_BYTES;
    }
    return id;
  }
}
