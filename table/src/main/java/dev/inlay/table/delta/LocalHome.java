package dev.inlay.table.delta;

import dev.inlay.table.s3.S3Store.Item;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.Journal;
import dev.inlay.table.storage.LocalFileIO;
import dev.inlay.table.storage.LocalJournal;
import dev.inlay.table.storage.StorageIO;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A table on a local disk. A commit is a hard link to a finished draft. */
final class LocalHome implements Home {
  private final Path root;
  private final StorageIO io = StorageIO.of(Map.of());
  private final int threads;

  /** One name serves every commit, since the journal's lock keeps other runs out. */
  private final Path draft;

  /** The root must be free of symbolic links. */
  LocalHome(Path root, int threads) {
    this.root = root;
    this.threads = threads;
    this.draft = Path.of(root + LOG, ".inlay-draft");
  }

  @Override
  public String root() {
    return root.toString();
  }

  @Override
  public StorageIO io() {
    return io;
  }

  @Override
  public boolean reaches(String location) {
    return io.isLocal(location);
  }

  @Override
  public List<Item> listLog(String from) throws IOException {
    List<Item> items = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(
            Path.of(root + LOG), file -> String.valueOf(file.getFileName()).compareTo(from) >= 0)) {
      for (Path file : files) {
        try {
          BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
          if (found.isRegularFile()) {
            items.add(
                new Item(file.toString(), found.size(), found.lastModifiedTime().toInstant()));
          }
        } catch (NoSuchFileException expected) {
          // Another writer has just renamed its draft, or trimmed the log.
        }
      }
    }
    items.sort(Comparator.comparing(Item::location));
    return items;
  }

  @Override
  public List<String> refusals() {
    return List.of();
  }

  @Override
  public Journal claim(String tableId) {
    try {
      Path state = Files.createDirectories(Path.of(root + STATE)).toRealPath();
      LocalJournal journal = LocalJournal.lock(state.resolve("run"), root());
      try {
        // A draft that a dead run left may be a second name of its commit, so it is never reused.
        Files.deleteIfExists(draft);
        try {
          LocalFileIO.checkHardLinks(Files.createFile(draft));
        } finally {
          Files.deleteIfExists(draft);
        }
        return journal;
      } catch (IOException | RuntimeException e) {
        journal.close();
        throw e;
      }
    } catch (IOException e) {
      throw Failures.explain("write to " + root, e);
    }
  }

  @Override
  public void makeDurable(Collection<String> locations) {
    new LocalFileIO().flush(locations, root, threads);
  }

  @Override
  public boolean createIfAbsent(String location, byte[] content) throws IOException {
    try {
      writeDraft(content);
      Files.createLink(Path.of(location), draft);
      LocalFileIO.sync(Path.of(root + LOG));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      // What is left is hidden, and the next run removes it.
      boolean unused = draft.toFile().delete();
    }
  }

  private void writeDraft(byte[] content) {
    try {
      Files.deleteIfExists(draft);
      LocalFileIO.sync(Files.write(draft, content, StandardOpenOption.CREATE_NEW));
    } catch (IOException e) {
      throw Failures.explain("write " + draft, e);
    }
  }

  @Override
  public void writeText(String location, String text) throws IOException {
    Path next = Files.writeString(Path.of(location + ".next"), text);
    LocalFileIO.sync(next);
    Files.move(next, Path.of(location), StandardCopyOption.ATOMIC_MOVE);
  }
}
