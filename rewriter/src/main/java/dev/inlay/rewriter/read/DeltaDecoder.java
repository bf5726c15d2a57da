package dev.inlay.rewriter.read;

import dev.inlay.rewriter.column.Buffer;
import java.io.IOException;

/**
 * Decodes the DELTA_BINARY_PACKED encoding, which Inlay writes and so reads again in later runs.
 */
final class DeltaDecoder {
  /** One unaligned long holds a value of up to this many bits. */
  private static final int SINGLE_READ_BITS = 56;

  private final Page page;
  private int position;
  private int miniblocks;
  private int miniblockValues;
  private long[] values = {};

  DeltaDecoder(Page page) {
    this.page = page;
  }

  /**
   * Returns the values, valid until the next call. Those of 32 bits are right in their lower half.
   */
  long[] decode(int from, int count) throws IOException {
    position = from;
    long blockValues = varint();
    long parts = varint();
    long total = varint();
    if (parts <= 0
        || blockValues <= 0
        || blockValues > Integer.MAX_VALUE
        || blockValues % parts != 0
        || blockValues / parts % Byte.SIZE != 0
        || total != count) {
      throw new IOException("a page is corrupt");
    }
    miniblocks = (int) parts;
    miniblockValues = (int) (blockValues / parts);
    if (values.length < count) {
      values = new long[Buffer.grown(count)];
    }
    values[0] = signedVarint();
    for (int at = 1; at < count; ) {
      at = decodeBlock(at, count);
    }
    return values;
  }

  /** Where the last decoding ended. */
  int position() {
    return position;
  }

  private int decodeBlock(int from, int count) throws IOException {
    long least = signedVarint();
    int widths = position;
    page.require((long) position + miniblocks);
    position += miniblocks;
    int at = from;
    for (int miniblock = 0; miniblock < miniblocks && at < count; miniblock++) {
      int width = page.require(position)[widths + miniblock] & 0xFF;
      int size = Math.min(miniblockValues, count - at);
      if (width > Long.SIZE) {
        throw new IOException("a page is corrupt");
      }
      byte[] data = page.require(position + ((long) size * width + 7) / Byte.SIZE);
      if (width <= SINGLE_READ_BITS) {
        HybridDecoder.unpack(data, (long) position * Byte.SIZE, width, values, at, size);
      } else {
        unpackWide(data, width, at, size);
      }
      accumulate(values, at, at + size, least);
      // Some writers leave out the padding of the last miniblock.
      position = (int) Math.min(page.size(), position + (long) miniblockValues / Byte.SIZE * width);
      at += size;
    }
    return at;
  }

  private void unpackWide(byte[] data, int width, int from, int count) {
    for (int at = 0; at < count; at++) {
      long bit = (long) position * Byte.SIZE + (long) at * width;
      long low = (Buffer.getLong(data, (int) (bit >>> 3)) >>> (bit & 7)) & 0xFFFF_FFFFL;
      long high = Buffer.getLong(data, (int) (bit >>> 3) + Integer.BYTES) >>> (bit & 7);
      values[from + at] = (high << Integer.SIZE | low) & (-1L >>> (Long.SIZE - width));
    }
  }

  private static void accumulate(long[] values, int from, int to, long least) {
    long sum = values[from - 1];
    for (int at = from; at < to; at++) {
      sum += values[at] + least;
      values[at] = sum;
    }
  }

  private long signedVarint() throws IOException {
    long zigzag = varint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private long varint() throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = page.require(position + 1L)[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IOException("a page is corrupt");
  }
}
