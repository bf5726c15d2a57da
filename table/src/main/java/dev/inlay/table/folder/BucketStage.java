package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Transaction;
import dev.inlay.table.folder.BucketState.Move;
import dev.inlay.table.s3.S3File;
import dev.inlay.table.s3.S3Store;
import java.util.List;
import java.util.UUID;

/** One run's new objects, which wait beside a folder on S3 until a journal moves them in. */
final class BucketStage {
  private final S3Store store;
  private final BucketState state;
  private final String folder;
  private final String location;

  BucketStage(S3Store store, BucketState state, String folder) {
    this.store = store;
    this.state = state;
    this.folder = folder;
    this.location = state.stage() + "/" + UUID.randomUUID();
  }

  Transaction.NewFile create(String directory, String name) {
    String path = location + "/" + (directory.isEmpty() ? "" : directory + "/") + name;
    S3File file = new S3File(store, path, -1);
    return new Transaction.NewFile(path, file, file);
  }

  Move entering(int step, Transaction.NewFile file, long bytes) {
    return new Move(step, bytes, file.path(), folder + file.path().substring(location.length()));
  }

  /** The last check before inputs are given up: the outputs are whole and hold as many rows. */
  List<Move> entering(int step, Transaction.Replacement replacement) {
    LocalOutput.checkRows(replacement);
    return Parallel.map(
        replacement.outputs(),
        BucketState.REQUESTS,
        output -> {
          if (!state.holds(output.file().path(), output.bytes())) {
            throw InlayException.failed(
                "The new file "
                    + output.file().path()
                    + " is missing or not of the size written, so it was not committed. Run again.");
          }
          return entering(step, output.file(), output.bytes());
        });
  }

  /** Files that a journal names must stay. */
  void clear() {
    try {
      if (state.pending() == null) {
        store.deleteFolder(location);
      }
    } catch (InlayException e) {
      org.slf4j.LoggerFactory.getLogger(BucketStage.class)
          .warn("{} is left for a later run", location);
    }
  }
}
