package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.InlayException;
import dev.inlay.table.NewTable;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.NewFile;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.folder.BucketState.Move;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.s3.S3Store;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Writes a table's rows to a new folder on S3. Nothing is moved there until all is written. */
public final class NewBucketFolder implements NewTable {
  private static final Duration ABANDONED_AFTER = Duration.ofDays(3);

  private final Table source;
  private final Snapshot snapshot;
  private final S3Store store;
  private final String target;
  private final BucketState state;
  private final BucketStage stage;
  private final List<Move> moves = new ArrayList<>();
  private long rows;
  private boolean publishing;

  /** Writes nothing yet. Closes the store when it is closed. */
  public NewBucketFolder(Table source, Snapshot snapshot, S3Store store, String location) {
    this.source = source;
    this.snapshot = snapshot;
    this.store = store;
    this.target = S3Store.checked(location);
    this.state = new BucketState(store, target);
    this.stage = new BucketStage(store, state, target);
  }

  /** Refuses as {@link NewFolder#check} does, without writing. */
  public void check() {
    Objections.throwIfAny(source.outputRefusals(snapshot));
    String from = source.location().replaceFirst("^s3a", "s3") + "/";
    if (BucketState.isBucket(state.root())) {
      throw refused("is a whole bucket, with no place beside it for unfinished files");
    } else if (target.replaceFirst("^s3a", "s3").startsWith(from)) {
      throw refused("lies inside the table, where its rows would count twice");
    } else if (store.find(target) != null || !store.list(target).isEmpty()) {
      throw refused("exists and is not an empty folder");
    } else if (BucketListing.toLogAbove(store, target) != null) {
      throw refused("lies inside another table");
    }
  }

  /** Finishes what an earlier run left half published, and checks. */
  public void start() {
    if (!BucketState.isBucket(state.root())) {
      // A journal that moves files out belongs to a run in place, which needs --offline.
      S3Store.Item journal = state.pending();
      if (journal != null
          && !state.moves(journal).stream()
              .allMatch(move -> move.from().startsWith(state.stage() + "/"))) {
        throw refused("belongs to a table whose commit was interrupted");
      } else if (journal != null) {
        state.recover();
        throw InlayException.refused(
            target
                + " was left half written by an earlier run, and is now complete. Use it, or give --output another path.");
      }
      Instant limit = Instant.now().minus(ABANDONED_AFTER);
      List<S3Store.Item> left = store.list(state.stage());
      if (!left.isEmpty() && left.stream().allMatch(item -> item.modified().isBefore(limit))) {
        left.forEach(item -> store.delete(item.location()));
      }
    }
    check();
  }

  private InlayException refused(String reason) {
    return InlayException.refused(target + " " + reason + ". Give --output another path.");
  }

  @Override
  public String location() {
    return target;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public NewFile create(String partition, String name) {
    return createIn(source.outputDirectory(partition), name);
  }

  @Override
  public NewFile create(String partition, NewPartition into, String name) {
    return createIn(into.directoryIn(source.outputDirectory(partition)), name);
  }

  @Override
  public NewFile createIn(String directory, String name) {
    return stage.create(directory, name);
  }

  @Override
  public void attach(String relative, Path file) throws IOException {
    NewFile copy = stage.create("", relative);
    try (OutputStream out = store.create(copy.path())) {
      Files.copy(file, out);
    }
    moves.add(stage.entering(moves.size() + 1, copy, Files.size(file)));
  }

  @Override
  public void discard(NewFile file) {
    store.delete(file.path());
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    for (Replacement replacement : replacements) {
      moves.addAll(stage.entering(0, replacement));
      rows += replacement.outputs().stream().mapToLong(WrittenFile::rows).sum();
    }
    return List.of();
  }

  @Override
  public void finish() {
    if (rows != snapshot.rows()) {
      throw InlayException.failed(
          target
              + " was not created, since it would hold "
              + rows
              + " of "
              + snapshot.rows()
              + " rows. Run again on the whole table.");
    } else if (state.pending() != null || !store.list(target).isEmpty()) {
      throw InlayException.conflict(
          "Another process has written to " + target + ". Give --output another path.");
    }
    publishing = true;
    state.run(moves, stage.create("", ".published").path());
    publishing = false;
  }

  @Override
  public void close() {
    try (store) {
      if (!publishing) {
        stage.clear();
      }
    }
  }
}
