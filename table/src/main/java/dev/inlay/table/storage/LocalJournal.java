package dev.inlay.table.storage;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A journal in a file that is also the lock. The kernel drops the lock when its holder dies, so
 * whoever gets it knows that the run in the journal is dead. The file is emptied but never deleted:
 * two runs could otherwise lock two files of one name.
 *
 * <p>Format: a version line, a line of snapshot ids, then one location a line.
 */
public final class LocalJournal implements Journal {
  private static final String VERSION = "inlay-journal 1";

  /** Closing any descriptor of a file drops a process's lock on it, so none opens it twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final RandomAccessFile file;
  private boolean closed;

  private LocalJournal(Path path, RandomAccessFile file) {
    this.path = path;
    this.file = file;
  }

  /** The path must be free of symbolic links. */
  public static LocalJournal lock(Path path, String table) throws IOException {
    if (HELD.add(path)) {
      RandomAccessFile file = null;
      boolean locked = false;
      try {
        file = new RandomAccessFile(path.toFile(), "rw");
        locked = file.getChannel().tryLock() != null;
        if (locked) {
          return new LocalJournal(path, file);
        }
      } finally {
        if (!locked) {
          release(path, file);
        }
      }
    }
    throw InlayException.conflict(
        "Another Inlay run is at work on " + table + ". Run again when it has ended.");
  }

  @Override
  public synchronized Entries abandoned() {
    byte[] bytes;
    try {
      bytes = new byte[Math.toIntExact(file.length())];
      file.seek(0);
      file.readFully(bytes);
    } catch (IOException e) {
      throw failure(e);
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    // A line without its end was cut short, and its file was never created.
    List<String> lines = text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    if (lines.size() < 3) {
      return new Entries(Set.of(), Set.of());
    } else if (!lines.get(0).equals(VERSION) || !lines.get(1).matches("[-0-9 ]*")) {
      throw InlayException.refused(
          path + " is damaged or comes from a newer Inlay. Run that version, or delete the file.");
    }
    return new Entries(
        Stream.of(lines.get(1).split(" "))
            .filter(id -> !id.isEmpty())
            .map(Long::valueOf)
            .collect(Collectors.toSet()),
        Set.copyOf(lines.subList(2, lines.size())));
  }

  @Override
  public void start(Set<Long> olderSnapshots) {
    clear();
    append(VERSION);
    append(olderSnapshots.stream().map(String::valueOf).collect(Collectors.joining(" ")));
  }

  @Override
  public void add(String location) {
    if (location.lines().count() == 1) {
      append(location);
    }
  }

  private synchronized void append(String line) {
    try {
      file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public synchronized void clear() {
    try {
      file.setLength(0);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try {
        release(path, file);
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  private static void release(Path path, @Nullable RandomAccessFile file) throws IOException {
    try {
      if (file != null) {
        file.close();
      }
    } finally {
      HELD.remove(path);
    }
  }

  private InlayException failure(IOException cause) {
    return Failures.explain("use " + path, cause);
  }
}
