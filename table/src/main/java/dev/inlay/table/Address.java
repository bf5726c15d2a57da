package dev.inlay.table;

import dev.inlay.table.s3.S3Store;
import java.nio.file.Path;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's bytes lie, so that a process that knows nothing of its table can reach them.
 *
 * @param location an absolute path, or an object on S3
 * @param store null for a path
 */
public record Address(String location, @Nullable S3Store store) {
  /** What every file of a {@link FileSource} or a {@link Transaction} implements. */
  public interface Known {
    Address address();
  }

  public static Address of(InputFile file) {
    return ((Known) file).address();
  }

  public static Address local(Path path) {
    return new Address(path.toAbsolutePath().toString(), null);
  }
}
