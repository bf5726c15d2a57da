package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * A {@code _metadata} file lists the row groups of every file below it, so a rewrite makes it
 * false. Readers list the folder when it is missing. It is therefore moved out before a commit, and
 * back only if the data files are once more the same as they were then.
 */
final class Summaries {
  private static final List<String> FILES =
      List.of(FileNames.SUMMARY, FileNames.checksumOf(FileNames.SUMMARY));

  private Summaries() {}

  /** Moves the summaries in and above a directory into the store. */
  static synchronized void retire(Path directory, Path root, Path store) throws IOException {
    for (Path at = directory; at != null && at.startsWith(root); at = at.getParent()) {
      if (isIn(at)) {
        Path shelf = store.resolve(fingerprint(at)).resolve(root.relativize(at));
        move(at, Files.createDirectories(shelf));
        Disk.sync(at);
      }
    }
  }

  static boolean isIn(Path directory) throws IOException {
    Path file = directory.resolve(FileNames.SUMMARY);
    return file.toFile().isFile() && FolderListing.startsLikeParquet(file);
  }

  static void restore(Path store, Path root) throws IOException {
    for (String fingerprint : Disk.names(store)) {
      Path shelves = store.resolve(fingerprint);
      for (String name : Entry.below(shelves).keySet()) {
        Path home = root.resolve(name);
        if (home.endsWith(FileNames.SUMMARY)
            && Entry.of(home) == null
            && fingerprint(Disk.parent(home)).equals(fingerprint)) {
          move(Disk.parent(shelves.resolve(name)), Disk.parent(home));
        }
      }
    }
  }

  private static void move(Path from, Path to) throws IOException {
    for (String name : FILES) {
      if (Entry.of(from.resolve(name)) != null) {
        Disk.rename(from.resolve(name), to.resolve(name));
      }
    }
  }

  private static String fingerprint(Path directory) throws IOException {
    StringBuilder files = new StringBuilder();
    Entry.below(directory)
        .forEach(
            (name, entry) -> {
              if (!FileNames.liesHidden(name)) {
                files.append(name + '\0' + entry.bytes() + '\0' + entry.modified() + '\0');
              }
            });
    return UUID.nameUUIDFromBytes(files.toString().getBytes(StandardCharsets.UTF_8)).toString();
  }
}
