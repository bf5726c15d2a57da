package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Parallel;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.folder.BucketState.Move;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One run's replacements in a folder on S3. */
final class BucketTransaction implements Transaction {
  private static final int DROP_SUMMARY = 0;
  static final int ENTER = 1;
  static final int LEAVE = 2;

  private final S3Store store;
  private final BucketState state;
  private final Snapshot snapshot;
  private final BucketListing listing;
  private final BucketStage stage;
  private final Runnable expire;
  private final String run;
  private final String ending;
  private int commits;
  private boolean committing;

  BucketTransaction(
      S3Store store,
      BucketState state,
      String folder,
      Snapshot snapshot,
      BucketListing listing,
      Runnable expire) {
    this.store = store;
    this.state = state;
    this.snapshot = snapshot;
    this.listing = listing;
    this.expire = expire;
    this.stage = new BucketStage(store, state, folder);
    this.run = state.runs() + "/" + System.currentTimeMillis() + "-" + UUID.randomUUID();
    this.ending = FileNames.commonEnding(snapshot.files());
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public NewFile create(String partition, String name) {
    return stage.create(partition, FileNames.withEnding(name, ending));
  }

  @Override
  public void discard(NewFile file) {
    store.delete(file.path());
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    List<Lost> lost = new ArrayList<>();
    List<Move> moves = new ArrayList<>();
    for (Replacement replacement : replacements) {
      Optional<DataFile> changed =
          Parallel.map(
                  replacement.inputs(),
                  BucketState.REQUESTS,
                  input -> Optional.of(input).filter(this::hasChanged))
              .stream()
              .flatMap(Optional::stream)
              .findFirst();
      if (changed.isPresent()) {
        lost.add(
            new Lost(replacement, "another writer removed or changed " + changed.get().path()));
        continue;
      }
      moves.addAll(stage.entering(ENTER, replacement));
      replacement.inputs().forEach(input -> moves.add(leaving(LEAVE, input.path(), input.bytes())));
      for (Item summary : List.copyOf(listing.summaries)) {
        if (replacement
            .inputs()
            .get(0)
            .path()
            .startsWith(BucketState.parent(summary.location()) + "/")) {
          listing.summaries.remove(summary);
          moves.add(leaving(DROP_SUMMARY, summary.location(), summary.bytes()));
        }
      }
    }
    if (!moves.isEmpty()) {
      committing = true;
      state.run(moves, run + "/commit-" + ++commits);
      committing = false;
    }
    return lost;
  }

  /** A listing gives milliseconds, a look-up only seconds. */
  private boolean hasChanged(DataFile input) {
    Item now = store.find(input.path());
    return now == null
        || now.bytes() != input.bytes()
        || now.modified().getEpochSecond()
            != requireNonNull(listing.files.get(input.path())).modified().getEpochSecond();
  }

  private Move leaving(int step, String file, long bytes) {
    return new Move(step, bytes, file, run + "/replaced" + file.substring(state.root().length()));
  }

  @Override
  public void finish() {
    expire.run();
  }

  @Override
  public void rememberLayout(String text) {
    store.writeText(state.layout(), text);
  }

  @Override
  public void close() {
    if (!committing) {
      stage.clear();
    }
  }
}
