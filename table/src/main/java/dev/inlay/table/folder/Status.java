package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code stat}. Times are in nanoseconds.
 *
 * @param changed moves with every write, link and rename, and cannot be set back
 */
record Status(
    int mode,
    long device,
    long inode,
    int links,
    int user,
    int group,
    long bytes,
    long modified,
    long changed) {
  private static final int TYPE = 0xF000;

  /** Null if there is nothing at the path. */
  static @Nullable Status of(Path path, LinkOption... options) throws IOException {
    Map<String, Object> all;
    try {
      all =
          Files.readAttributes(
              path, "unix:mode,dev,ino,nlink,uid,gid,size,lastModifiedTime,ctime", options);
    } catch (NoSuchFileException e) {
      return null;
    } catch (FileSystemException e) {
      if (Files.isRegularFile(path.resolveSibling(""))) {
        return null;
      }
      throw e;
    }
    return new Status(
        (int) number(all, "mode"),
        number(all, "dev"),
        number(all, "ino"),
        (int) number(all, "nlink"),
        (int) number(all, "uid"),
        (int) number(all, "gid"),
        number(all, "size"),
        number(all, "lastModifiedTime"),
        number(all, "ctime"));
  }

  /** Does not follow a symbolic link. */
  static Status require(Path path) throws IOException {
    Status status = of(path, LinkOption.NOFOLLOW_LINKS);
    if (status == null) {
      throw new NoSuchFileException(path.toString());
    }
    return status;
  }

  private static long number(Map<String, Object> attributes, String name) {
    Object value = requireNonNull(attributes.get(name));
    return value instanceof FileTime time
        ? time.to(TimeUnit.NANOSECONDS)
        : ((Number) value).longValue();
  }

  boolean isDirectory() {
    return (mode & TYPE) == 0x4000;
  }

  boolean isFile() {
    return (mode & TYPE) == 0x8000;
  }

  boolean isLink() {
    return (mode & TYPE) == 0xA000;
  }

  int permissions() {
    return mode & ~TYPE;
  }

  Entry entry() {
    return isDirectory() ? Entry.DIRECTORY : new Entry(false, inode, bytes, modified);
  }
}
