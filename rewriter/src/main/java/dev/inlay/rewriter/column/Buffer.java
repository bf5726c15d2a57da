package dev.inlay.rewriter.column;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A reusable, growing array of bytes. At least {@link #SLACK} bytes follow the reserved ones, so
 * that a value of any width can be read or written as one little-endian long.
 */
public final class Buffer extends OutputStream {
  public static final int SLACK = 16;

  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] data = new byte[SLACK];
  private int size;

  public static long getLong(byte[] data, int at) {
    return (long) LONG.get(data, at);
  }

  public static int getInt(byte[] data, int at) {
    return (int) INT.get(data, at);
  }

  public static void putLong(byte[] data, int at, long value) {
    LONG.set(data, at, value);
  }

  public static void putInt(byte[] data, int at, int value) {
    INT.set(data, at, value);
  }

  /**
   * The length to give an array that must hold {@code needed} elements: some spare, so that it
   * seldom grows again.
   */
  public static int grown(long needed) {
    if (needed > MAX_BYTES) {
      throw new OutOfMemoryError("one array cannot hold " + needed + " elements");
    }
    return (int) Math.min(MAX_BYTES, needed + needed / 4);
  }

  public byte[] data() {
    return data;
  }

  public int size() {
    return size;
  }

  /** Drops bytes from the end, or takes in those that were written to {@link #reserve}d room. */
  public void resize(int newSize) {
    size = newSize;
  }

  /** Makes room for more bytes after the present ones and returns the array. */
  public byte[] reserve(long more) {
    return size + more + SLACK > data.length ? grow(more) : data;
  }

  private byte[] grow(long more) {
    if (size == 0) {
      // Nothing is to be copied, so the old array's memory can serve the new one.
      data = new byte[SLACK];
    }
    byte[] larger = new byte[grown(Math.max(size + more, size + size / 2L) + SLACK)];
    System.arraycopy(data, 0, larger, 0, size);
    data = larger;
    return data;
  }

  @Override
  public void write(int value) {
    reserve(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int from, int length) {
    System.arraycopy(source, from, reserve(length), size, length);
    size += length;
  }

  /** Writes an unsigned number, seven bits a byte. */
  public void writeVarint(long value) {
    byte[] target = reserve(2 * Long.BYTES);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      target[size++] = (byte) (rest | 0x80);
    }
    target[size++] = (byte) rest;
  }

  public void writeInt(int value) {
    putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }
}
