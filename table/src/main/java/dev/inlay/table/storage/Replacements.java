package dev.inlay.table.storage;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Tables;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.util.List;
import org.apache.iceberg.io.FileIO;

/** The last checks before new files are committed. */
public final class Replacements {
  private static final int REQUESTS_AT_ONCE = 16;

  private Replacements() {}

  /** The outputs must hold as many rows as the inputs have live, and exist at their sizes. */
  public static void check(Transaction.Replacement replacement, FileIO io) {
    long read = replacement.inputs().stream().mapToLong(DataFile::liveRows).sum();
    long written = replacement.outputs().stream().mapToLong(WrittenFile::rows).sum();
    if (read != written) {
      throw notCommitted(
          "The files that replace "
              + replacement.inputs().get(0).path()
              + " and its group hold "
              + written
              + " rows instead of "
              + read);
    }
    List<WrittenFile> outputs = replacement.outputs();
    boolean remote = outputs.stream().anyMatch(output -> Tables.isOnS3(output.file().path()));
    Parallel.run(
        outputs.size(),
        remote ? REQUESTS_AT_ONCE : 1,
        (thread, at) -> {
          var stored = io.newInputFile(outputs.get(at).file().path());
          if (!stored.exists() || stored.getLength() != outputs.get(at).bytes()) {
            throw notCommitted(
                "The new file " + stored.location() + " is missing or has changed size");
          }
        });
  }

  public static InlayException notCommitted(String finding) {
    return InlayException.failed(
        finding + ". This commit was not made and the table is whole. Run again.");
  }
}
