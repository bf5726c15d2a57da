package dev.inlay.table.storage;

import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import org.apache.iceberg.io.FileIO;

/** The last checks before new files are committed. */
public final class Replacements {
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
    for (WrittenFile output : replacement.outputs()) {
      var stored = io.newInputFile(output.file().path());
      if (!stored.exists() || stored.getLength() != output.bytes()) {
        throw notCommitted("The new file " + stored.location() + " is missing or has changed size");
      }
    }
  }

  public static InlayException notCommitted(String finding) {
    return InlayException.failed(
        finding + ". This commit was not made and the table is whole. Run again.");
  }
}
