package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles the directory that an exchange took out of the table with the one that it put in, so
 * that what writers did to either is not lost. Where both have a new file of one name, the later
 * one stays and the other is set aside. No file of a writer's is deleted unless a writer deleted
 * it.
 */
final class Drain {
  /** How often a writer that holds the old directory open may refill it. */
  private static final int ROUNDS = 1000;

  private final Journal journal;
  private final Path slot;
  private final Path live;
  private final Path setAsideRoot;
  private @Nullable Path setAside;

  Drain(Journal journal, Path slot, Path live, Path setAsideRoot) {
    this.journal = journal;
    this.slot = slot;
    this.live = live;
    this.setAsideRoot = setAsideRoot;
  }

  /** Whether a writer has since removed all data, and so would have removed any addition too. */
  boolean isOverwritten() throws IOException {
    boolean anyData = false;
    for (Map<String, Entry> entries : List.of(journal.incoming(), journal.kept())) {
      for (Map.Entry<String, Entry> file : entries.entrySet()) {
        if (!file.getValue().directory() && !FileNames.liesHidden(file.getKey())) {
          anyData = true;
          if (file.getValue().equals(Entry.of(live.resolve(file.getKey())))) {
            return false;
          }
        }
      }
    }
    Status status = Status.of(live);
    return anyData || status == null || status.inode() != journal.stage();
  }

  /** Repeats in the table what writers did to the slot, whose listing is given. */
  void merge(NavigableMap<String, Entry> old, boolean carry) throws IOException {
    for (Map.Entry<String, Entry> entry : old.entrySet()) {
      if (!isAccountedFor(entry.getKey(), entry.getValue())) {
        rescue(entry.getKey(), entry.getValue(), carry);
      }
    }
    repeatRemovals(old);
  }

  private boolean isAccountedFor(String name, Entry entry) {
    return entry.sameFile(journal.kept().get(name)) || entry.equals(journal.outgoing().get(name));
  }

  void repeatRemovals(Map<String, Entry> old) throws IOException {
    Set<Long> inodes = inodes(old);
    for (String name : new TreeSet<>(journal.kept().keySet()).descendingSet()) {
      if (!old.containsKey(name) && isKept(name, Entry.of(live.resolve(name)), inodes)) {
        Disk.deleteIfEmpty(live.resolve(name));
      }
    }
    // In a back-out a name can stand for two versions, and deleting the visible one meant both.
    for (String name : journal.outgoing().keySet()) {
      if (!old.containsKey(name)) {
        withdraw(name);
      }
    }
  }

  /** A kept file may have grown, but then only a link in the slot rules out a reused inode. */
  private boolean isKept(String name, @Nullable Entry entry, Set<Long> inodesInSlot) {
    Entry kept = journal.kept().get(name);
    return kept != null
        && (kept.equals(entry) || (kept.sameFile(entry) && inodesInSlot.contains(kept.inode())));
  }

  private static Set<Long> inodes(Map<String, Entry> listing) {
    return listing.values().stream().map(Entry::inode).collect(Collectors.toSet());
  }

  /** Moves an addition into the table, or else aside. */
  private void rescue(String name, Entry entry, boolean carry) throws IOException {
    Path from = slot.resolve(name);
    if (Entry.of(from) == null) {
      return; // It went along with its directory.
    }
    if (!(carry && carry(name, entry)) && !entry.directory()) {
      setAside(from, name);
    }
  }

  private boolean carry(String name, Entry entry) throws IOException {
    Path from = slot.resolve(name);
    Path to = live.resolve(name);
    Entry present = Entry.of(to);
    try {
      if (present == null && !entry.directory() && wasInTable(name)) {
        return false; // The version that it replaced was deleted afterwards.
      } else if (present == null) {
        createParents(slot, live, name);
      } else if (entry.directory()) {
        return false;
      } else if (entry.sameFile(present)) {
        Files.delete(from);
        return true;
      } else if (!present.directory() && present.equals(journal.kept().get(name))) {
        Disk.rename(from, to);
        return true;
      } else if (present.equals(journal.incoming().get(name))) {
        setAside(to, name);
      }
      Posix.renameNew(from, to);
      return true;
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      return false;
    }
  }

  private boolean wasInTable(String name) {
    return journal.kept().containsKey(name)
        || (journal.incoming().containsKey(name) && journal.outgoing().containsKey(name));
  }

  /** Only below {@code target}: if a writer has removed that, it stays removed. */
  private static void createParents(Path model, Path target, String name) throws IOException {
    for (int end = name.indexOf('/'); end >= 0; end = name.indexOf('/', end + 1)) {
      String parent = name.substring(0, end);
      if (Entry.of(target.resolve(parent)) == null) {
        Permissions.createDirectoryLike(model.resolve(parent), target.resolve(parent));
      }
    }
  }

  /**
   * Removes the slot. That succeeds only when it is empty and makes every later write through an
   * open handle fail, so none can vanish unnoticed.
   */
  void empty() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      NavigableMap<String, Entry> old = Entry.below(slot);
      for (Map.Entry<String, Entry> entry : old.entrySet()) {
        if (!isAccountedFor(entry.getKey(), entry.getValue())) {
          rescue(entry.getKey(), entry.getValue(), !isOverwritten());
        }
      }
      for (String name : old.descendingKeySet()) {
        // Looked at again, since a writer may have replaced it since the listing.
        Entry entry = Entry.of(slot.resolve(name));
        if (entry != null && (entry.directory() || isAccountedFor(name, entry))) {
          Disk.deleteIfEmpty(slot.resolve(name));
        }
      }
      if (!Files.isDirectory(slot, LinkOption.NOFOLLOW_LINKS)) {
        setAside(slot, "directory");
        return;
      } else if (Disk.deleteIfEmpty(slot)) {
        return;
      }
    }
    throw new IOException("a process keeps writing to " + slot);
  }

  /**
   * Repeats in the slot what writers did to the table, whose listing is given, so that exchanging
   * back hides nothing. Returns what the journal's kept entries have become.
   */
  Map<String, Entry> catchUp(NavigableMap<String, Entry> current) throws IOException {
    NavigableMap<String, Entry> old = Entry.below(slot);
    Set<Long> inodes = inodes(old);
    Map<String, Entry> kept = new TreeMap<>(journal.kept());
    for (String name : old.descendingKeySet()) {
      Entry entry = requireNonNull(old.get(name));
      if (entry.sameFile(kept.get(name)) && !entry.sameFile(current.get(name))) {
        Disk.deleteIfEmpty(slot.resolve(name));
      } else if (!entry.directory() && kept.containsKey(name) && !current.containsKey(name)) {
        setAside(slot.resolve(name), name);
      }
    }
    for (Map.Entry<String, Entry> entry : current.entrySet()) {
      String name = entry.getKey();
      if (!journal.incoming().containsKey(name)
          && !isKept(name, entry.getValue(), inodes)
          && linkBack(name, entry.getValue())) {
        kept.put(name, Status.require(slot.resolve(name)).entry());
      }
    }
    return kept;
  }

  private boolean linkBack(String name, Entry entry) throws IOException {
    Path link = slot.resolve(name);
    if (entry.sameFile(Entry.of(link))) {
      return true;
    }
    setAside(link, name);
    try {
      createParents(live, slot, name);
      if (entry.directory()) {
        Permissions.createDirectoryLike(live.resolve(name), link);
      } else {
        Posix.link(live.resolve(name), link);
      }
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Takes what the exchange brought in out of the table again. */
  void withdrawIncoming() throws IOException {
    for (String name : journal.incoming().keySet()) {
      withdraw(name);
    }
  }

  private void withdraw(String name) throws IOException {
    Entry entry = journal.incoming().get(name);
    if (entry != null && !entry.directory() && entry.equals(Entry.of(live.resolve(name)))) {
      setAside(live.resolve(name), name);
    }
  }

  private void setAside(Path file, String name) throws IOException {
    if (FileNames.isDisposable(file.getFileName().toString())) {
      Files.deleteIfExists(file);
    } else if (Entry.of(file) != null) {
      if (setAside == null || Entry.of(setAside.resolve(name)) != null) {
        Path run = Files.createDirectories(setAsideRoot);
        setAside = Files.createTempDirectory(run, journal.run() + "-").resolve(journal.directory());
      }
      Files.createDirectories(Disk.parent(setAside.resolve(name)));
      Disk.rename(file, setAside.resolve(name));
    }
  }
}
