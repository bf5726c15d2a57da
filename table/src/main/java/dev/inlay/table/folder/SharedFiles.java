package dev.inlay.table.folder;

import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.parquet.io.InputFile;

/**
 * Local files that a run has other processes read and write. The run creates a new file and the
 * other process only fills it, so a writer that comes too late cannot bring a discarded file back.
 */
public final class SharedFiles {
  private SharedFiles() {}

  public static InputFile input(Path path) {
    return new LocalInput(path, null);
  }

  public static void reserve(Path path) {
    try {
      Files.createDirectories(Disk.parent(path));
      Files.createFile(path);
    } catch (IOException e) {
      throw Disk.failure("create a file", e);
    }
  }

  /** Writing fails unless the file is still reserved. */
  public static Transaction.NewFile reserved(Path path) {
    return new Transaction.NewFile(
        path.toString(), new LocalOutput(path, StandardOpenOption.WRITE), input(path));
  }
}
