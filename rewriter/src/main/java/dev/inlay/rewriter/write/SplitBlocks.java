package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Parquet's split-block bloom filter, and its hash of numbers. parquet-java's goes through a buffer
 * for each value, which made filters a sixth of the time on wide tables.
 */
final class SplitBlocks {
  private static final int BLOCK_BYTES = 32;
  private static final int[] SALTS = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  // Those of XXH64.
  private static final long PRIME_1 = 0x9E3779B185EBCA87L;
  private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME_3 = 0x165667B19E3779F9L;
  private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
  private static final long PRIME_5 = 0x27D4EB2F165667C5L;

  private SplitBlocks() {}

  /** A power of two, of at least one block, that is at most the limit if it can be. */
  static int size(int wantedBytes, int limitBytes) {
    return Math.max(
        BLOCK_BYTES,
        Math.min(
            Integer.highestOneBit(limitBytes),
            Integer.highestOneBit(2 * Math.max(1, wantedBytes) - 1)));
  }

  static void write(long[] hashes, int bytes, Buffer out) {
    int[] words = new int[bytes / Integer.BYTES];
    long blocks = bytes / BLOCK_BYTES;
    for (long hash : hashes) {
      int first = (int) (((hash >>> Integer.SIZE) * blocks) >>> Integer.SIZE) * SALTS.length;
      for (int word = 0; word < 8; word++) {
        words[first + word] |= 1 << (((int) hash * SALTS[word]) >>> 27);
      }
    }
    ByteBuffer.wrap(out.reserve(bytes), out.size(), bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asIntBuffer()
        .put(words);
    out.resize(out.size() + bytes);
  }

  /** Hashes each of the little-endian numbers, which have four or eight bytes. */
  static void hash(long[] numbers, int width, long[] hashes) {
    for (int at = 0; at < hashes.length; at++) {
      long hash =
          width == Long.BYTES
              ? Long.rotateLeft(
                          (PRIME_5 + Long.BYTES)
                              ^ (Long.rotateLeft(numbers[at] * PRIME_2, 31) * PRIME_1),
                          27)
                      * PRIME_1
                  + PRIME_4
              : Long.rotateLeft(
                          (PRIME_5 + Integer.BYTES) ^ ((numbers[at] & 0xFFFF_FFFFL) * PRIME_1), 23)
                      * PRIME_2
                  + PRIME_3;
      hash = (hash ^ (hash >>> 33)) * PRIME_2;
      hash = (hash ^ (hash >>> 29)) * PRIME_3;
      hashes[at] = hash ^ (hash >>> 32);
    }
  }
}
