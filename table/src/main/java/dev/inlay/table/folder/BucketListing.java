package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.TableLog;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.s3.S3Store.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects of a folder on S3, told apart as {@link FolderListing} does on a disk. */
final class BucketListing {
  final Objections objections = new Objections();
  final Map<String, Item> files = new java.util.concurrent.ConcurrentSkipListMap<>();
  boolean interrupted;
  final List<Item> summaries = new ArrayList<>();
  private final Set<String> strays = new java.util.concurrent.ConcurrentSkipListSet<>();

  BucketListing(S3Store store, String folder, BucketState state) {
    List<Item> items = store.list(folder);
    if (items.isEmpty()) {
      throw InlayException.refused(
          "There is no table at " + folder + ": it holds no objects. Check --table.");
    }
    List<Item> visible = new ArrayList<>();
    for (Item item : items) {
      inspect(folder, item.location());
      if (item.location().endsWith("/" + FileNames.SUMMARY)) {
        summaries.add(item);
      } else if (!FileNames.liesHidden(item.location().substring(folder.length() + 1))
          && item.bytes() > 0) {
        visible.add(item);
      }
    }
    Parallel.run(
        visible.size(),
        BucketState.REQUESTS,
        (worker, index) -> classify(store, visible.get(index)));
    if (BucketState.isBucket(state.root())) {
      objections.add(
          Objections.Kind.MOUNT_POINT,
          "The table fills a whole bucket, so there is no place beside it for a journal."
              + Objections.USE_OUTPUT);
      return;
    }
    try {
      objections.add(Objections.Kind.LOG, toLogAbove(store, folder));
      for (String at = folder; !at.equals(state.root()); ) {
        at = BucketState.parent(at);
        Optional.ofNullable(store.find(at + "/" + FileNames.SUMMARY)).ifPresent(summaries::add);
      }
      interrupted = state.pending() != null;
    } catch (InlayException e) {
      if (!(e.getCause() instanceof java.nio.file.AccessDeniedException)) {
        throw e;
      }
      objections.add(
          Objections.Kind.READ_ONLY,
          "Inlay may not look above "
              + folder
              + ", where its journal or another table's log would be."
              + Objections.USE_OUTPUT);
    }
  }

  private void inspect(String folder, String location) {
    String directory = folder;
    for (String name : location.substring(folder.length() + 1).split("/", -1)) {
      objections.inspectName(directory, name);
      for (TableLog log : TableLog.values()) {
        if (log.isShownBy(location.substring(directory.length() + 1))) {
          objections.add(Objections.Kind.LOG, Objections.toLog(directory, log));
        }
      }
      directory += "/" + name;
      if (FileNames.isWritersMark(name)) {
        objections.add(
            Objections.Kind.OTHER_TABLE,
            directory
                + " shows that a job is writing. Let it finish, or delete that folder if the job is dead.");
      }
    }
  }

  /** Null unless a table with a log has its root above this folder. */
  static @Nullable String toLogAbove(S3Store store, String folder) {
    for (String at = folder; !BucketState.isBucket(at); ) {
      at = BucketState.parent(at);
      int from = at.length() + 1;
      for (TableLog log : TableLog.values()) {
        if (store.list(at + "/" + log.folder(), false).stream()
            .anyMatch(item -> log.isShownBy(item.location().substring(from)))) {
          return folder + " is part of another table. " + Objections.toLog(at, log);
        }
      }
    }
    return null;
  }

  private void classify(S3Store store, Item item) {
    String name = item.location().substring(item.location().lastIndexOf('/') + 1);
    if (FileNames.isSurelyData(name)
        || (FileNames.isPerhapsData(name) && startsLikeParquet(store, item))) {
      objections.inspectDataFile(item.location(), name);
      files.put(item.location(), item);
    } else {
      strays.add(item.location());
    }
  }

  private static boolean startsLikeParquet(S3Store store, Item item) {
    return store
        .readText(new Item(item.location(), Math.min(4, item.bytes()), item.modified()))
        .matches("PAR[1E]");
  }

  List<String> notes() {
    return strays.isEmpty()
        ? List.of()
        : List.of(
            "Files that are not Parquet data by name or content are left alone: "
                + strays.iterator().next()
                + (strays.size() == 1 ? "." : " and " + (strays.size() - 1) + " more."));
  }
}
