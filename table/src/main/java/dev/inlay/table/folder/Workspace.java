package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files of one exchange. Which of them exist tells recovery how far it came. */
record Workspace(Path path) {
  /** The directory that is not in the table: the new one before the exchange, the old one after. */
  Path slot() {
    return path.resolve("directory");
  }

  /** The inputs, once they are out of the old directory. */
  Path replaced() {
    return path.resolve("files");
  }

  /** Without it, nothing was exchanged. */
  Path journal() {
    return path.resolve("journal");
  }

  /** The journal again, with the files that writers added while the exchange was being prepared. */
  Path amendment() {
    return path.resolve("journal-amended");
  }

  /** The journal of the exchange that backs this one out. */
  Path reversal() {
    return path.resolve("journal-back");
  }

  /** Once it exists the outcome stands, and what is missing from the slot is Inlay's own doing. */
  Path settled() {
    return path.resolve("settled");
  }

  /** The latest journal, or null. */
  @Nullable Journal read() throws IOException {
    try {
      Journal amended = Journal.read(amendment());
      return amended != null ? amended : Journal.read(journal());
    } catch (IOException e) {
      // A power cut can tear an amendment. Its files are then carried over like any addition.
      return Journal.read(journal());
    }
  }
}
