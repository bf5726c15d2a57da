package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * The hidden sibling of a table's root, which holds all of Inlay's state for it.
 *
 * @param root the real path of the whole table, even if the user named one partition
 */
record StateDirectory(Path root) {
  private static final String SUFFIX = ".inlay";

  /** The state for a folder. A partition's own sibling would lie inside the table. */
  static StateDirectory of(Path folder) {
    Path root = folder;
    while (root.getNameCount() > 1
        && FileNames.partitionColumn(root.getFileName().toString()) != null) {
      root = Disk.parent(root);
    }
    return new StateDirectory(root);
  }

  static boolean isName(String name) {
    return name.startsWith(".") && name.endsWith(SUFFIX);
  }

  Path path() {
    return root.resolveSibling("." + root.getFileName() + SUFFIX);
  }

  /** New files and rubbish: nothing in it is needed once its run is over. */
  Path scratch() {
    return path().resolve("scratch");
  }

  /** A {@link Workspace} for each exchange under way. */
  Path work() {
    return path().resolve("work");
  }

  /** Finished workspaces, by run. */
  Path history() {
    return path().resolve("replaced");
  }

  /** Other writers' files that lost a race. Inlay never deletes them. */
  Path setAside() {
    return path().resolve("set-aside");
  }

  private Path layout() {
    return path().resolve("layout");
  }

  /** Null if there is none, or if the state is another user's. */
  @Nullable String readLayout() {
    try {
      return new String(Files.readAllBytes(layout()), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return null;
    }
  }

  /** A crash leaves the old text or the new. */
  void writeLayout(String text) throws IOException {
    Path draft = Files.writeString(Files.createDirectories(scratch()).resolve("layout"), text);
    Disk.sync(draft);
    Disk.rename(draft, layout());
  }

  /** Private, because replaced files are no longer guarded by the modes of their directories. */
  void create() throws IOException {
    try {
      Files.createDirectory(
          path(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException e) {
      if (!Status.require(path()).isDirectory()) {
        throw InlayException.refused(
            path() + " is not a directory, and Inlay needs that name. Move it away.");
      }
    }
  }

  /** Deletes a tree so that a crash leaves all of it or none. */
  void discard(Path tree) throws IOException {
    if (Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
      Path rubbish = scratch().resolve(".rubbish-" + Status.require(tree).inode());
      Disk.rename(tree, rubbish);
      Disk.deleteTree(rubbish);
    }
  }
}
