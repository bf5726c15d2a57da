package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.folder.BucketState.Move;
import dev.inlay.table.s3.S3File;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/** A folder of Parquet files on S3. It can be changed in place only while nothing else uses it. */
public final class BucketFolder extends PlainFolder {
  private static final String NEEDS_OFFLINE =
      "S3 cannot swap files atomically, so readers would meet doubled rows. Stop all readers and writers and add --offline, or use --output to write a new table.";

  private final S3Store store;
  private final String folder;
  private final BucketState state;
  private final boolean offline;
  private final FooterReader footers = new FooterReader();

  /** Closes the store when it is closed. */
  public BucketFolder(S3Store store, String location, boolean offline) {
    this.store = store;
    this.folder = S3Store.checked(location);
    this.state = new BucketState(store, folder);
    this.offline = offline;
  }

  @Override
  public String location() {
    return folder;
  }

  @Override
  public Snapshot scan(Predicate<Column> withBounds) {
    return read(new BucketListing(store, folder, state), withBounds);
  }

  private Snapshot read(BucketListing listing, Predicate<Column> withBounds) {
    if (listing.interrupted) {
      listing.objections.add(
          Objections.Kind.TRANSACTIONAL,
          "A commit to "
              + state.root()
              + " was interrupted, so rows may count twice. A run in place with --offline finishes it.");
    } else if (!offline) {
      listing.objections.add(Objections.Kind.IN_USE, NEEDS_OFFLINE);
    }
    List<FileSummaries.Listed> files =
        listing.files.values().stream()
            .map(
                item ->
                    new FileSummaries.Listed(
                        item.location(),
                        BucketState.parent(item.location())
                            .substring(folder.length())
                            .replaceFirst("^/", ""),
                        item.bytes()))
            .toList();
    Snapshot snapshot =
        new FileSummaries(withBounds, listing.objections)
            .read(
                files,
                file -> footers.read(file.path(), new S3File(store, file.path(), file.bytes())),
                BucketState.REQUESTS,
                FileSummaries.partitionColumns(
                    listing.files.keySet().stream()
                        .map(file -> BucketState.parent(file).substring(state.root().length()))
                        .distinct()),
                listing.notes());
    noteInPlaceRefusals(listing.objections);
    return snapshot;
  }

  @Override
  public InputFile open(DataFile file) {
    return new S3File(store, file.path(), file.bytes());
  }

  @Override
  public ParquetFooter footer(DataFile file) {
    return footers.read(file.path(), open(file));
  }

  @Override
  public Transaction begin(Predicate<Column> withBounds, Duration retain) {
    if (offline) {
      recover();
    }
    BucketListing listing = new BucketListing(store, folder, state);
    Snapshot snapshot = read(listing, withBounds);
    Objections.throwIfAny(snapshot.refusals());
    expire(retain);
    return new BucketTransaction(store, state, folder, snapshot, listing, () -> expire(retain));
  }

  private void recover() {
    if (!BucketState.isBucket(state.root())) {
      state.recover();
      store.deleteFolder(state.stage());
    }
  }

  /** The records of each run's commits. A run is named by its start in milliseconds. */
  private NavigableMap<String, List<Item>> runs() {
    return store.list(state.runs()).stream()
        .filter(
            item ->
                item.location()
                    .substring(state.runs().length())
                    .matches("/\\d{13}-[^/]*/commit-\\d+"))
        .collect(
            Collectors.groupingBy(
                item -> BucketState.parent(item.location()).substring(state.runs().length() + 1),
                TreeMap::new,
                Collectors.toList()));
  }

  private void expire(Duration retain) {
    runs().keySet().stream()
        .filter(
            run ->
                System.currentTimeMillis() - Long.parseLong(run.substring(0, run.indexOf('-')))
                    >= retain.toMillis())
        .forEach(run -> store.deleteFolder(state.runs() + "/" + run));
  }

  @Override
  public Undone undo() {
    if (!offline) {
      throw InlayException.refused(
          "S3 cannot swap files atomically. Stop all readers and writers, and add --offline.");
    }
    boolean interrupted = !BucketState.isBucket(state.root()) && state.pending() != null;
    recover();
    Map.Entry<String, List<Item>> last =
        BucketState.isBucket(state.root()) ? null : runs().lastEntry();
    if (interrupted) {
      throw InlayException.conflict(
          "An interrupted commit or undo has now been finished. Check the table, and run undo again if you still need it.");
    } else if (last == null) {
      throw InlayException.refused(
          "No run on " + folder + " is kept, so there is nothing to undo.");
    }
    String bin = state.stage() + "/" + UUID.randomUUID();
    List<Move> back = new ArrayList<>();
    for (Item record : last.getValue()) {
      for (Move move : state.moves(record)) {
        boolean restores = move.step() == BucketTransaction.LEAVE;
        if (restores || move.step() == BucketTransaction.ENTER) {
          if (!(restores ? move.from() : move.to()).startsWith(folder + "/")) {
            throw InlayException.refused(
                "The last run also changed other partitions. Name the whole table: --table "
                    + state.root());
          } else if (!state.holds(move.to(), move.bytes())
              || (restores && store.find(move.from()) != null)) {
            throw InlayException.refused(
                "The last run cannot be undone: "
                    + (restores ? move.from() : move.to())
                    + " has changed since. The run changed no row.");
          }
          back.add(
              new Move(
                  restores ? 1 : 2,
                  move.bytes(),
                  move.to(),
                  restores ? move.from() : bin + "/" + back.size()));
        }
      }
      back.add(new Move(3, record.bytes(), record.location(), bin + "/" + back.size()));
    }
    state.run(back, bin + "/undo");
    store.deleteFolder(bin);
    store.deleteFolder(state.runs() + "/" + last.getKey());
    return new Undone(
        last.getKey(),
        (int) back.stream().filter(move -> move.step() == 2).count(),
        (int) back.stream().filter(move -> move.step() == 1).count());
  }

  /** Null also if Inlay may not look beside the table. */
  @Override
  public @Nullable String rememberedLayout() {
    try {
      Item layout = BucketState.isBucket(state.root()) ? null : store.find(state.layout());
      return layout == null ? null : store.readText(layout);
    } catch (InlayException e) {
      return null;
    }
  }

  @Override
  public Predicate<DataFile> arrivedAfter(Instant moment) {
    Set<String> older =
        store.list(folder).stream()
            .filter(item -> !item.modified().isAfter(moment))
            .map(Item::location)
            .collect(Collectors.toSet());
    return file -> !older.contains(file.path());
  }

  @Override
  public void close() {
    store.close();
  }
}
