package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a version of a file. Inodes are reused at once, so an equal inode alone proves
 * something only while another link holds it.
 *
 * @param modified in nanoseconds
 */
record Entry(boolean directory, long inode, long bytes, long modified) {
  /** Directories cannot be linked, so a mirror's are equal to the original's by name alone. */
  static final Entry DIRECTORY = new Entry(true, 0, 0, 0);

  /** Does not follow a symbolic link. Null if there is nothing at the path. */
  static @Nullable Entry of(Path path) throws IOException {
    Status status = Status.of(path, LinkOption.NOFOLLOW_LINKS);
    return status == null ? null : status.entry();
  }

  /** Everything below a directory by relative name, parents first. Empty if it is no directory. */
  static NavigableMap<String, Entry> below(Path directory) throws IOException {
    NavigableMap<String, Entry> entries = new TreeMap<>();
    if (DIRECTORY.equals(of(directory))) {
      addAll(directory, "", entries);
    }
    return entries;
  }

  private static void addAll(Path directory, String prefix, Map<String, Entry> entries)
      throws IOException {
    for (String name : Disk.names(directory)) {
      Path path = directory.resolve(name);
      Entry entry = of(path);
      if (entry != null) {
        entries.put(prefix + name, entry);
        if (entry.directory) {
          addAll(path, prefix + name + "/", entries);
        }
      }
    }
  }

  /** Whether both are links to one file, which may have grown in between. */
  boolean sameFile(@Nullable Entry other) {
    return other != null && directory == other.directory && inode == other.inode;
  }

  /** Holds for a faithful copy too, so that a table can be moved along with its history. */
  boolean sameContent(@Nullable Entry other) {
    return other != null && !other.directory && bytes == other.bytes && modified == other.modified;
  }

  // Spelled out because the generated methods cost every run tens of milliseconds to link.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Entry that
        && sameFile(that)
        && bytes == that.bytes
        && modified == that.modified;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(inode);
  }
}
