package dev.inlay.table.folder;

import dev.inlay.table.Column;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists a local folder and reads its footers. */
final class FolderScan {
  private final Path folder;
  private final StateDirectory state;
  private final FolderListing listing;
  private final Objections objections;
  private final Predicate<Column> withBounds;

  /** Lists the folder. */
  FolderScan(Path folder, StateDirectory state, Predicate<Column> withBounds, int threads)
      throws IOException {
    this.folder = folder;
    this.state = state;
    this.withBounds = withBounds;
    this.objections = Objections.toPlace(folder, state);
    this.listing = new FolderListing(folder, objections, threads);
  }

  FolderListing listing() {
    return listing;
  }

  Objections objections() {
    return objections;
  }

  Snapshot read(Function<Path, ParquetFooter> footers, int threads) {
    List<FileSummaries.Listed> files =
        listing.files().entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(
                file ->
                    new FileSummaries.Listed(
                        file.getKey().toString(),
                        folder.relativize(Disk.parent(file.getKey())).toString(),
                        file.getValue().bytes()))
            .toList();
    return new FileSummaries(withBounds, objections)
        .read(
            files,
            file -> footers.apply(Path.of(file.path())),
            threads,
            FileSummaries.partitionColumns(
                listing.directories().keySet().stream()
                    .sorted()
                    .map(directory -> state.root().relativize(directory).toString())),
            Stream.concat(stateNotes().stream(), listing.notes().stream()).toList());
  }

  private List<String> stateNotes() {
    List<String> notes = new ArrayList<>();
    String[] unsettled = state.work().toFile().list();
    if (unsettled != null && unsettled.length > 0) {
      notes.add("A commit is under way or was interrupted; in that case the next run finishes it.");
    }
    if (state.setAside().toFile().exists()) {
      notes.add(
          "Files that another process wrote during a commit, and that a later write superseded, are"
              + " in "
              + state.setAside()
              + ". Check them and delete that directory.");
    }
    if (listing.directories().containsKey(Path.of("").toAbsolutePath())) {
      notes.add("A commit replaces the working directory; enter it again with: cd \"$PWD\".");
    }
    return notes;
  }
}
