package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Replaces files of one directory in a single step: builds the directory anew from hard links,
 * journals it, and exchanges the two. {@link Settlement} takes over from there.
 */
final class Swap {
  /** How often the stage is brought up to date with a directory that keeps changing. */
  private static final int ROUNDS = 50;

  /**
   * What to exchange.
   *
   * @param directory relative to the table's root
   * @param outgoing the versions that the directory must still hold
   * @param incoming the durable files to link in, by their names to be
   */
  record Change(
      String run,
      String directory,
      Map<String, Entry> outgoing,
      Map<String, Path> incoming,
      List<String> undoes) {}

  private final Change change;
  private final Workspace work;
  private final Writers writers;
  private final Pace pace;
  private final Path live;
  private final Map<String, Entry> outgoing;
  private final NavigableMap<String, Entry> kept = new TreeMap<>();
  private @Nullable Journal journal;

  Swap(Change change, Path root, Workspace work, Writers writers, Pace pace) {
    this.change = change;
    this.work = work;
    this.writers = writers;
    this.pace = pace;
    this.live = root.resolve(change.directory);
    this.outgoing = new TreeMap<>(change.outgoing);
  }

  /** Null once exchanged, else why the table was left alone. An exception leaves it alone too. */
  @Nullable String exchange() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      String busy = writers.await(live);
      if (busy != null) {
        return busy;
      }
      try {
        Status before = Status.require(live);
        NavigableMap<String, Entry> listing = Entry.below(live);
        String obstacle = obstacle(listing);
        if (obstacle != null) {
          return obstacle;
        }
        if (journal == null) {
          stage(listing);
        } else if (mirror(listing)) {
          journal.keeping(kept).write(work.amendment(), false);
        } else if (writers.find(live) == null
            && before.changed() == Status.require(live).changed()) {
          pace.reached(Step.CHECKED);
          Posix.exchange(work.slot(), live);
          return null;
        }
      } catch (NoSuchFileException e) {
        String obstacle = obstacle(Entry.below(live));
        if (obstacle == null) {
          throw e;
        }
        return obstacle;
      }
    }
    return "Another process keeps changing " + live + ".";
  }

  private @Nullable String obstacle(Map<String, Entry> listing) {
    for (Map.Entry<String, Entry> input : change.outgoing.entrySet()) {
      if (!input.getValue().equals(listing.get(input.getKey()))) {
        return changed(live.resolve(input.getKey()));
      }
    }
    for (String name : listing.keySet()) {
      if (change.incoming.containsKey(name)) {
        return "The name " + live.resolve(name) + " is taken.";
      } else if (name.contains("/")
          && FileNames.isWritersMark(name.substring(name.lastIndexOf('/') + 1))) {
        return Writers.reason(live.resolve(name));
      }
    }
    return Objections.toLogAtOrAbove(live);
  }

  static String changed(Path input) {
    return "Another process changed or removed " + input + ".";
  }

  private void stage(NavigableMap<String, Entry> listing) throws IOException {
    for (String name : change.outgoing.keySet()) {
      Entry checksum = listing.get(FileNames.checksumOf(name));
      if (checksum != null && !checksum.directory()) {
        outgoing.put(FileNames.checksumOf(name), checksum);
      }
    }
    Files.createDirectories(work.replaced());
    Permissions.createDirectoryLike(live, work.slot());
    Map<String, Entry> incoming = new TreeMap<>();
    for (Map.Entry<String, Path> file : change.incoming.entrySet()) {
      incoming.put(file.getKey(), link(file.getValue(), file.getKey()));
    }
    mirror(listing);
    Disk.syncDirectories(work.slot(), kept);
    pace.reached(Step.STAGED);
    long stage = Status.require(work.slot()).inode();
    long now = System.currentTimeMillis();
    journal =
        new Journal(
            change.run, change.directory, stage, now, change.undoes, incoming, outgoing, kept);
    journal.write(work.journal(), true);
    Disk.sync(work.path());
    Disk.sync(Disk.parent(work.path()));
    pace.reached(Step.JOURNALLED);
  }

  /**
   * Makes the stage hold everything that stays, and returns whether that took any change. What
   * arrives before the exchange must be in the stage, or a crash would hide it until the next run.
   */
  private boolean mirror(NavigableMap<String, Entry> listing) throws IOException {
    boolean changed = false;
    for (String name : new ArrayList<>(kept.descendingKeySet())) {
      if (!requireNonNull(kept.get(name)).sameFile(listing.get(name))) {
        Files.delete(work.slot().resolve(name));
        kept.remove(name);
        changed = true;
      }
    }
    for (Map.Entry<String, Entry> entry : listing.entrySet()) {
      String name = entry.getKey();
      if (!outgoing.containsKey(name) && !kept.containsKey(name)) {
        keep(name, entry.getValue());
        changed = true;
      }
    }
    return changed;
  }

  private void keep(String name, Entry entry) throws IOException {
    Path source = live.resolve(name);
    try {
      if (!entry.directory()) {
        kept.put(name, link(source, name));
        return;
      }
      Permissions.createDirectoryLike(source, work.slot().resolve(name));
      kept.put(name, entry);
      if (!Files.isWritable(work.slot().resolve(name))) {
        throw new AccessDeniedException(source.toString());
      }
    } catch (NoSuchFileException e) {
      // It has just gone, which the next listing will confirm.
    }
  }

  private Entry link(Path source, String name) throws IOException {
    Path link = work.slot().resolve(name);
    Posix.link(source, link);
    return Status.require(link).entry();
  }
}
