package dev.inlay.rewriter;

import java.nio.ByteBuffer;

/**
 * An order-sensitive hash of levels and plain-encoded values, the same whichever reader decoded
 * them.
 */
final class Digest {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Digest() {}

  static long add(long digest, long value) {
    long mixed = (Long.rotateLeft(digest, 23) + value + 1) * MULTIPLIER;
    return mixed ^ (mixed >>> 29);
  }

  static long addLevels(long digest, int repetition, int definition) {
    return add(digest, (long) repetition << Byte.SIZE | definition);
  }

  static long addBytes(long digest, ByteBuffer bytes) {
    long result = add(digest, bytes.remaining());
    int at = bytes.position();
    for (; at + Long.BYTES <= bytes.limit(); at += Long.BYTES) {
      result = add(result, bytes.getLong(at));
    }
    for (; at < bytes.limit(); at++) {
      result = add(result, bytes.get(at));
    }
    return result;
  }
}
