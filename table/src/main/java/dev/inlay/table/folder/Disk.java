package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** File operations in the forms that a folder with other writers in it calls for. */
final class Disk {
  /** Threads that mostly wait: a filesystem serves simultaneous syncs with one flush. */
  static final int SYNC_THREADS = 16;

  private Disk() {}

  interface Action<T> {
    void on(T item) throws IOException;
  }

  /** The names in a directory, sorted. Empty if it is gone. */
  static List<String> names(Path directory) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        names.add(nameOf(entry));
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getCause());
    }
    Collections.sort(names);
    return names;
  }

  private static String nameOf(Path entry) {
    String name = entry.getFileName().toString();
    try {
      if (entry.resolveSibling(name).equals(entry)) {
        return name;
      }
    } catch (InvalidPathException e) {
      throw unreadableName(entry);
    }
    throw unreadableName(entry);
  }

  private static InlayException unreadableName(Path entry) {
    return InlayException.refused(
        "The name of "
            + entry
            + " is not valid in this locale's encoding. Set LC_ALL=C.UTF-8, or rename it.");
  }

  /** Makes a file's content, or a directory's names, durable. What is gone needs no syncing. */
  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (NoSuchFileException e) {
      return;
    }
  }

  /** Syncs a directory and those among the entries below it. */
  static void syncDirectories(Path directory, Map<String, Entry> below) throws IOException {
    for (Map.Entry<String, Entry> entry : below.entrySet()) {
      if (entry.getValue().directory()) {
        sync(directory.resolve(entry.getKey()));
      }
    }
    sync(directory);
  }

  /** Renames atomically, over a file or an empty directory if one is there. */
  static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Whether a rename can go from one directory to the other; equal devices do not prove it.
   * Renaming a file that does not exist shows it and changes nothing.
   */
  static boolean shareMount(Path one, Path other) throws IOException {
    String absent = ".inlay-absent-" + Long.toHexString(System.nanoTime());
    try {
      rename(one.resolve(absent), other.resolve(absent));
      return true;
    } catch (NoSuchFileException e) {
      return true;
    } catch (AtomicMoveNotSupportedException e) {
      return false;
    }
  }

  /** Deletes a file or an empty directory. Returns whether nothing is left at the path. */
  static boolean deleteIfEmpty(Path path) throws IOException {
    try {
      Files.deleteIfExists(path);
      return true;
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  /** Does not follow symbolic links. */
  static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (String name : names(path)) {
        deleteTree(path.resolve(name));
      }
    }
    Files.deleteIfExists(path);
  }

  static Path parent(Path path) {
    return requireNonNull(path.getParent());
  }

  static <T> void inParallel(List<T> items, int threads, Action<T> action) throws IOException {
    try {
      Parallel.run(
          items.size(),
          threads,
          (worker, index) -> {
            try {
              action.on(items.get(index));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw new IOException(describe(requireNonNull(e.getCause())), e);
    }
  }

  /** The commonest exceptions name only the file. */
  static String describe(Exception e) {
    return e.getMessage()
        + (e instanceof AccessDeniedException ? ": permission denied" : "")
        + (e instanceof NoSuchFileException ? ": no such file" : "")
        + (e instanceof FileAlreadyExistsException ? ": it exists already" : "")
        + (e instanceof DirectoryNotEmptyException ? ": it is not empty" : "");
  }

  /** For a failure that has left every row in place. */
  static InlayException failure(String task, IOException e) {
    return InlayException.failed(
        "Cannot " + task + " (" + describe(e) + "). No rows are affected. Mend that and run again.",
        e);
  }
}
