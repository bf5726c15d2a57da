package dev.inlay.table.delta;

import dev.inlay.table.storage.ParquetFile;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.ExpressionHandler;
import io.delta.kernel.engine.FileSystemClient;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * Lets Kernel read a table through Inlay's storage, and so without Hadoop's local file system.
 * Kernel takes paths for URIs, so it sees every table at {@link #ROOT}, whatever characters its
 * real location has.
 */
record KernelFiles(Home home) implements FileIO {
  static final String ROOT = "/delta-table";

  /** Kernel's default engine without its metrics reports, which take long to start. */
  Engine engine() {
    Engine defaults = DefaultEngine.create(this);
    return new QuietEngine(
        defaults.getExpressionHandler(),
        defaults.getJsonHandler(),
        defaults.getFileSystemClient(),
        defaults.getParquetHandler());
  }

  /** Puts the real location into a path or a message of Kernel's. */
  String real(String text) {
    return text.replaceAll("(?<![\\w:/])" + ROOT + "\\b", Matcher.quoteReplacement(home.root()));
  }

  String location(String path) {
    return path.startsWith(ROOT) ? home.root() + path.substring(ROOT.length()) : path;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    return Utils.toCloseableIterator(
        home.listLog(path.substring(path.lastIndexOf('/') + 1)).stream()
            .map(
                item ->
                    FileStatus.of(
                        ROOT + item.location().substring(home.root().length()),
                        item.bytes(),
                        item.modified().toEpochMilli()))
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return FileStatus.of(path, newInputFile(path, -1).length(), 0);
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long bytes) {
    return new Input(path, home.file(location(path)));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Kernel only reads");
  }

  private record QuietEngine(
      ExpressionHandler getExpressionHandler,
      JsonHandler getJsonHandler,
      FileSystemClient getFileSystemClient,
      ParquetHandler getParquetHandler)
      implements Engine {}

  private record Input(String path, ParquetFile file) implements InputFile {
    @Override
    public long length() throws IOException {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      try {
        return new Stream(file.newStream());
      } catch (IOException e) {
        // By this type Kernel knows that an optional file, such as _last_checkpoint, is absent.
        throw e.getCause() instanceof NotFoundException
            ? new FileNotFoundException(file.location() + " is missing")
            : e;
      }
    }
  }

  private static final class Stream extends SeekableInputStream {
    private final org.apache.parquet.io.SeekableInputStream in;

    Stream(org.apache.parquet.io.SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public void readFully(byte[] target, int from, int length) throws IOException {
      in.readFully(target, from, length);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
      return in.read(target, from, length);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
