package dev.inlay.table.folder;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.storage.LocalStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes a new local file, without Hadoop. */
final class LocalOutput implements OutputFile {

  private final Path path;
  private final StandardOpenOption mode;

  LocalOutput(Path path, StandardOpenOption mode) {
    this.path = path;
    this.mode = mode;
  }

  static Transaction.NewFile newFile(Path directory, String name) {
    if (name.isEmpty() || name.contains("/") || FileNames.isHidden(name)) {
      throw new IllegalArgumentException("not a name for a data file: " + name);
    }
    Path path = directory.resolve(name);
    return new Transaction.NewFile(
        path.toString(),
        new LocalOutput(path, StandardOpenOption.CREATE_NEW),
        new LocalInput(path, null));
  }

  static void delete(Transaction.NewFile file) {
    try {
      Files.deleteIfExists(Path.of(file.path()));
    } catch (IOException e) {
      throw Disk.failure("delete an unused file", e);
    }
  }

  /** The last check before inputs are given up: the outputs are whole and hold as many rows. */
  static void check(Transaction.Replacement replacement) throws IOException {
    for (WrittenFile output : replacement.outputs()) {
      Status status = Status.of(Path.of(output.file().path()));
      if (status == null || status.bytes() != output.bytes()) {
        throw InlayException.failed(
            "The new file "
                + output.file().path()
                + " is missing or not of the size written, so it was not committed. Run again.");
      }
    }
    checkRows(replacement);
  }

  static void checkRows(Transaction.Replacement replacement) {
    long before = replacement.inputs().stream().mapToLong(DataFile::liveRows).sum();
    long after = replacement.outputs().stream().mapToLong(WrittenFile::rows).sum();
    if (before != after || replacement.inputs().isEmpty()) {
      throw InlayException.failed(
          "Files of " + after + " rows were to replace " + before + ", and were not committed.");
    }
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) throws IOException {
    FileChannel channel = FileChannel.open(path, mode, StandardOpenOption.WRITE);
    LocalStream out = new LocalStream(Channels.newOutputStream(channel));
    return new org.apache.parquet.io.DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() {
        return out.getPos();
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) throws IOException {
    Files.deleteIfExists(path);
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
    return path.toString();
  }
}
