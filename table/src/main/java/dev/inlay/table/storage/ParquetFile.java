package dev.inlay.table.storage;

import dev.inlay.table.Address;
import dev.inlay.table.DataFile;
import dev.inlay.table.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** A file of any Iceberg storage as parquet-java wants it, failing with checked exceptions. */
public record ParquetFile(FileIO io, String location)
    implements InputFile, OutputFile, Address.Known {
  /** A file whose size the table lists, which spares a request on S3. */
  public static ParquetFile listed(FileIO io, DataFile file) {
    if (io instanceof StorageIO storage) {
      storage.knowSize(file.path(), file.bytes());
    }
    return new ParquetFile(io, file.path());
  }

  /**
   * A file to write. Its name is random, so only where looking is free is it checked to be unused.
   */
  public static ParquetFile fresh(FileIO io, String location) {
    if (!Tables.isOnS3(location) && io.newInputFile(location).exists()) {
      throw new IllegalArgumentException("The name is in use: " + location);
    }
    return new ParquetFile(io, location);
  }

  @Override
  public Address address() {
    return io instanceof StorageIO storage
        ? storage.address(location)
        : Address.local(((LocalFileIO) io).path(location));
  }

  @Override
  public long getLength() throws IOException {
    return checked(() -> io.newInputFile(location).getLength());
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    var in = checked(() -> io.newInputFile(location).newStream());
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() throws IOException {
        return in.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        in.seek(position);
      }
    };
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) throws IOException {
    var out = checked(() -> io.newOutputFile(location).create());
    return new DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() throws IOException {
        return out.getPos();
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) throws IOException {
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
  public String getPath() {
    return location;
  }

  @Override
  public String toString() {
    return location;
  }

  private static <T> T checked(Supplier<T> call) throws IOException {
    try {
      return call.get();
    } catch (NotFoundException | UncheckedIOException e) {
      throw new IOException(Failures.reason(e), e);
    }
  }
}
