package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an exchange stands, and finishes it either way. A writer may have acted between
 * the last check and the exchange; the old directory, now in the workspace's slot, shows it.
 *
 * <p>Every decision is made from what is on disk and every action can be repeated, so recovery from
 * a crash at any point is just this again.
 */
final class Settlement {
  /**
   * After so many tries at catching up with writers, a back-out carries the rest over afterwards.
   */
  private static final int ROUNDS = 20;

  private enum Survivors {
    ALL,
    SOME,
    NONE
  }

  private final StateDirectory state;
  private final Workspace work;
  private final Pace pace;
  private final Path live;
  private Journal journal;

  Settlement(StateDirectory state, Workspace work, Journal journal, Pace pace) {
    this.state = state;
    this.work = work;
    this.journal = journal;
    this.pace = pace;
    this.live = state.root().resolve(journal.directory());
  }

  /**
   * Returns whether the exchange stands, and removes the workspace.
   *
   * @param beforeBackOut may wait for a better moment, or throw
   */
  boolean settle(Disk.Action<Path> beforeBackOut) throws IOException {
    Journal reversal = Journal.read(work.reversal());
    if (Entry.of(work.settled()) != null) {
      drain(reversal == null ? journal : reversal).empty();
      return close(reversal == null);
    }
    long slot = Status.require(work.slot()).inode();
    if (reversal == null && slot == journal.stage()) {
      return close(false);
    } else if (reversal != null && slot != reversal.stage()) {
      return finishBackOut(reversal);
    }
    for (int round = 0; ; round++) {
      Files.deleteIfExists(work.reversal());
      NavigableMap<String, Entry> old = Entry.below(work.slot());
      boolean intact = inputsIntact();
      if (!intact || isDisturbed(old)) {
        Survivors outputs = survivors(live);
        if (outputs == Survivors.ALL) {
          beforeBackOut.on(live);
          reversal = backOut(round >= ROUNDS);
          if (reversal != null) {
            return finishBackOut(reversal);
          }
          continue;
        } else if (outputs == Survivors.SOME && !intact) {
          throw tangled();
        }
        // Else a writer has built on the new directory, so there is no way back.
      }
      Drain drain = drain(journal);
      drain.merge(old, intact && !drain.isOverwritten());
      pace.reached(Step.CARRIED);
      sync();
      takeInputs();
      if (!intact || inputsIntact()) {
        finish(drain);
        return close(true) && intact;
      }
    }
  }

  private boolean inputsIntact() throws IOException {
    for (Map.Entry<String, Entry> input : journal.outgoing().entrySet()) {
      Entry found = Entry.of(work.slot().resolve(input.getKey()));
      if (found == null) {
        found = Entry.of(work.replaced().resolve(input.getKey()));
      }
      if (!input.getValue().equals(found) && !FileNames.isDisposable(input.getKey())) {
        return false;
      }
    }
    return true;
  }

  /** A removal may be the start of an overwrite, whose listing lacks the new files. */
  private boolean isDisturbed(Map<String, Entry> old) {
    return journal.kept().entrySet().stream()
            .anyMatch(kept -> !kept.getValue().sameFile(old.get(kept.getKey())))
        || journal.incoming().keySet().stream().anyMatch(old::containsKey);
  }

  /** How many of the files that the exchange brought in are in a directory, unchanged. */
  private Survivors survivors(Path directory) throws IOException {
    int found = 0;
    for (Map.Entry<String, Entry> file : journal.incoming().entrySet()) {
      found += file.getValue().equals(Entry.of(directory.resolve(file.getKey()))) ? 1 : 0;
    }
    return found == journal.incoming().size() && Entry.DIRECTORY.equals(Entry.of(directory))
        ? Survivors.ALL
        : found == 0 ? Survivors.NONE : Survivors.SOME;
  }

  /** Puts the inputs beyond the reach of a writer that holds the old directory open. */
  private void takeInputs() throws IOException {
    move(work.slot(), work.replaced());
    pace.reached(Step.INPUTS_TAKEN);
  }

  private void move(Path from, Path to) throws IOException {
    for (String name : journal.outgoing().keySet()) {
      try {
        Posix.renameNew(from.resolve(name), to.resolve(name));
      } catch (NoSuchFileException | FileAlreadyExistsException e) {
        // Moved before a crash, or a writer's doing, which the next comparison shows.
      }
    }
  }

  /** Exchanges back and returns the journal of that, or null if the table has moved on again. */
  private @Nullable Journal backOut(boolean hurry) throws IOException {
    move(work.replaced(), work.slot());
    NavigableMap<String, Entry> current = Entry.below(live);
    journal = journal.keeping(drain(journal).catchUp(current));
    journal.write(work.amendment(), true);
    pace.reached(Step.CAUGHT_UP);
    Journal reversal = reversal(current, Entry.below(work.slot()));
    Disk.syncDirectories(work.slot(), reversal.kept());
    reversal.write(work.reversal(), true);
    Disk.sync(work.path());
    if (survivors(live) != Survivors.ALL || !(hurry || current.equals(Entry.below(live)))) {
      return null;
    }
    pace.reached(Step.BACK_OUT_CHECKED);
    try {
      Posix.exchange(work.slot(), live);
    } catch (NoSuchFileException e) {
      return null;
    }
    pace.reached(Step.BACKED_OUT);
    return reversal;
  }

  private Journal reversal(Map<String, Entry> current, Map<String, Entry> old) throws IOException {
    Map<String, Entry> incoming = new TreeMap<>(old);
    Map<String, Entry> outgoing = new TreeMap<>();
    Map<String, Entry> kept = new TreeMap<>();
    current.forEach(
        (name, entry) -> (entry.sameFile(old.get(name)) ? kept : outgoing).put(name, entry));
    incoming.keySet().removeAll(kept.keySet());
    long stage = Status.require(work.slot()).inode();
    return new Journal(
        journal.run(),
        journal.directory(),
        stage,
        journal.time(),
        List.of(),
        incoming,
        outgoing,
        kept);
  }

  /** The slot now holds the directory that was in the table for a moment. */
  private boolean finishBackOut(Journal reversal) throws IOException {
    Survivors outputs = survivors(work.slot());
    if (outputs == Survivors.SOME) {
      throw tangled();
    }
    Drain drain = drain(reversal);
    drain.merge(Entry.below(work.slot()), !drain.isOverwritten());
    if (outputs == Survivors.NONE) {
      // It was overwritten in that moment, which would have removed all that has just come back.
      drain.withdrawIncoming();
    }

    pace.reached(Step.CARRIED);
    sync();
    finish(drain);
    return close(false);
  }

  /** The exchange must be on disk before the old directory is taken apart. */
  private void sync() throws IOException {
    Disk.syncDirectories(live, journal.kept());
    Disk.sync(Disk.parent(live));
  }

  private void finish(Drain drain) throws IOException {
    Disk.sync(work.amendment());
    Files.createFile(work.settled());
    Disk.sync(work.path());
    pace.reached(Step.SETTLED);
    drain.repeatRemovals(Entry.below(work.slot()));
    drain.empty();
  }

  private boolean close(boolean stands) throws IOException {
    pace.reached(Step.EMPTIED);
    if (stands) {
      new History(state).record(work, journal);
    } else {
      state.discard(work.path());
    }
    return stands;
  }

  private Drain drain(Journal exchanged) {
    return new Drain(exchanged, work.slot(), live, state.setAside());
  }

  private IOException tangled() {
    return new IOException(
        "writers changed both the old and the new files, and only you can tell which rows should"
            + " stay: put the right files into "
            + live
            + " from "
            + work.path()
            + ", then delete the latter");
  }
}
