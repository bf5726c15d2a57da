package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;

/**
 * Finds which dictionary ids a page uses, so that its bounds cost a comparison per distinct value
 * only.
 */
final class DistinctIds {
  private byte[] used = {};

  /** Moves each distinct id to the front of the array, once, and returns how many there are. */
  int keepDistinct(long[] ids, int count, int dictionarySize) {
    if (dictionarySize > 8L * count) {
      return count;
    }
    if (used.length < dictionarySize) {
      used = new byte[Buffer.grown(dictionarySize)];
    }
    mark(ids, count);
    return collect(ids, count, dictionarySize);
  }

  private void mark(long[] ids, int count) {
    for (int at = 0; at < count; at++) {
      used[(int) ids[at]] = 1;
    }
  }

  private int collect(long[] ids, int count, int dictionarySize) {
    int distinct = 0;
    for (int id = 0; id < dictionarySize && distinct < count; id++) {
      ids[distinct] = id;
      distinct += used[id];
      used[id] = 0;
    }
    return distinct;
  }
}
