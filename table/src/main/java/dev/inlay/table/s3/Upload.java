package dev.inlay.table.s3;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;

/** An object that is being written. Its failures name S3, where a caller would blame the disk. */
public final class Upload extends OutputStream {
  private final String location;
  private final FSDataOutputStream out;

  Upload(String location, FSDataOutputStream out) {
    this.location = location;
    this.out = out;
  }

  public long position() {
    return out.getPos();
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int length) {
    try {
      out.write(bytes, from, length);
    } catch (IOException e) {
      throw S3Store.failure("write " + location, e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw S3Store.failure("write " + location, e);
    }
  }
}
