package dev.inlay.rewriter.shuffle;

import dev.inlay.rewriter.column.Buffer;
import dev.inlay.table.InlayException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Segments on their way to another process: every column of some batches, for one bucket. The
 * bucket's number and a checksum follow them, within the slack that a reader of segments needs.
 */
public final class Parcel {
  private final byte[] bytes;

  private Parcel(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Parcel pack(int bucket, List<Segment> segments) {
    long length = segments.stream().mapToLong(Segment::length).sum();
    byte[] bytes = new byte[Math.toIntExact(length + Buffer.SLACK)];
    int at = 0;
    for (Segment segment : segments) {
      System.arraycopy(segment.data, segment.from, bytes, at, segment.length());
      at += segment.length();
    }
    Buffer.putInt(bytes, at, bucket);
    Buffer.putInt(bytes, bytes.length - Integer.BYTES, checksum(bytes));
    return new Parcel(bytes);
  }

  public static Parcel received(byte[] bytes) {
    if (Buffer.getInt(bytes, bytes.length - Integer.BYTES) != checksum(bytes)) {
      throw InlayException.failed(
          "Rows were damaged on their way between two machines, and were not committed. Check the cluster's disks and network, then run again.");
    }
    return new Parcel(bytes);
  }

  private static int checksum(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, bytes.length - Integer.BYTES);
    return (int) checksum.getValue();
  }

  public byte[] bytes() {
    return bytes;
  }

  public int bucket() {
    return Buffer.getInt(bytes, bytes.length - Buffer.SLACK);
  }

  public List<Segment> segments() {
    List<Segment> segments = new ArrayList<>();
    for (int at = 0; at < bytes.length - Buffer.SLACK; ) {
      Segment segment = new Segment(bytes, at);
      segments.add(segment);
      at += segment.length();
    }
    return segments;
  }

  /** The memory that its rows claim while they are decoded. */
  public long weight() {
    return segments().stream().mapToLong(Segment::weight).sum();
  }
}
