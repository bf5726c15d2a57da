package dev.inlay.table.s3;

import dev.inlay.table.Address;
import dev.inlay.table.ByteRange;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** An object as parquet-java wants it. */
public final class S3File implements InputFile, OutputFile, Address.Known {
  private final S3Store store;
  private final String location;
  private final List<ByteRange> expected;
  private volatile long bytes;

  /** A negative size is looked up when it is first needed. */
  public S3File(S3Store store, String location, long bytes) {
    this(store, location, bytes, List.of());
  }

  /** Its streams fetch the expected ranges in few requests. */
  public S3File(S3Store store, String location, long bytes, List<ByteRange> expected) {
    this.expected = expected;
    this.store = store;
    this.location = location;
    this.bytes = bytes;
  }

  @Override
  public Address address() {
    return new Address(location, store);
  }

  @Override
  public long getLength() throws IOException {
    if (bytes < 0) {
      S3Store.Item item = store.find(location);
      if (item == null) {
        throw new java.io.FileNotFoundException(location + " is missing");
      }
      bytes = item.bytes();
    }
    return bytes;
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    RangeStream in = store.open(location, getLength());
    in.expect(expected);
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() {
        return in.position();
      }

      @Override
      public void seek(long position) {
        in.seek(position);
      }
    };
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    Upload out = store.create(location);
    return new DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() {
        return out.position();
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return create(blockSizeHint);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  @Override
  public String toString() {
    return location;
  }
}
