package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import java.util.ArrayList;
import java.util.List;

/** Hands out pieces of large arrays, which are kept for reuse: fresh memory is slow to touch. */
final class Arena {
  /** Just under a power of two, so that with its header an array fills whole heap regions. */
  private static final int MAX_SLAB_BYTES = (4 << 20) - 64;

  private final int slabBytes;
  private final List<byte[]> slabs = new ArrayList<>();
  private int slabsInUse;
  private int free;
  private byte[] latest = {};
  private long bytesInUse;

  Arena(long budgetBytes) {
    slabBytes = (int) Math.min(MAX_SLAB_BYTES, budgetBytes / 8);
  }

  /**
   * Returns where in {@link #latest} the piece starts. {@link Buffer#SLACK} bytes after it may be
   * overwritten until the next call.
   */
  int allocate(int length) {
    if (length > slabBytes / 4) {
      latest = new byte[length + Buffer.SLACK];
      bytesInUse += length;
      // Its memory comes out of what idle slabs hold.
      while (slabs.size() > slabsInUse && (long) (slabs.size() - slabsInUse) * slabBytes > length) {
        slabs.remove(slabs.size() - 1);
      }
      return 0;
    }
    if (length + Buffer.SLACK > free) {
      if (slabsInUse == slabs.size()) {
        slabs.add(new byte[slabBytes]);
      }
      slabsInUse++;
      bytesInUse += free;
      free = slabBytes;
    }
    latest = slabs.get(slabsInUse - 1);
    bytesInUse += length;
    free -= length;
    return slabBytes - free - length;
  }

  byte[] latest() {
    return latest;
  }

  long bytesInUse() {
    return bytesInUse;
  }

  /** Lets go of the arrays that hold nothing. */
  void trim() {
    slabs.subList(slabsInUse, slabs.size()).clear();
  }

  void clear() {
    slabsInUse = 0;
    free = 0;
    bytesInUse = 0;
  }
}
