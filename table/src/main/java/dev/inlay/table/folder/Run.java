package dev.inlay.table.folder;

import dev.inlay.table.InlayException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The sole right to change a folder: holds the lock, recovers, and makes exchanges. */
final class Run implements AutoCloseable {
  private final StateDirectory state;
  private final FolderLock lock;
  private final Pace pace;
  private final Writers writers;
  private final Probe probe;
  private final AtomicInteger exchanges = new AtomicInteger();
  private boolean closed;

  private Run(StateDirectory state, FolderLock lock, Pace pace) {
    this.state = state;
    this.lock = lock;
    this.pace = pace;
    this.writers = new Writers(state.root(), pace.patience());
    this.probe = new Probe(state.scratch());
  }

  /** Locks the table and finishes what a dead run left. */
  static Run start(StateDirectory state, Pace pace) throws IOException {
    Run run = new Run(state, FolderLock.acquire(state), pace);
    boolean started = false;
    try {
      for (String name : Disk.names(state.work())) {
        run.settle(new Workspace(state.work().resolve(name)), run::requireFree);
      }
      run.history().dropEmptyRuns();
      started = true;
      return run;
    } finally {
      if (!started) {
        run.close();
      }
    }
  }

  StateDirectory state() {
    return state;
  }

  History history() {
    return new History(state);
  }

  Probe probe() {
    return probe;
  }

  /** Waits a while for jobs that write in or above a directory, then throws CONFLICT. */
  void requireFree(Path directory) throws IOException {
    String busy = writers.await(directory);
    if (busy != null) {
      throw InlayException.conflict(busy);
    }
  }

  /**
   * Calls the action for directories, given relative to the root, in parallel. An exchange mirrors
   * everything below its directory, so only those of one depth go at once, the deepest first.
   */
  void forEach(Collection<String> directories, Disk.Action<String> action) throws IOException {
    probe.requireExchange();
    if (!Files.isDirectory(state.work())) {
      Files.createDirectory(state.work());
      Disk.sync(state.path());
      Disk.sync(Disk.parent(state.path()));
    }
    NavigableMap<Integer, List<String>> byDepth = new TreeMap<>();
    for (String directory : directories) {
      int depth = state.root().resolve(directory).getNameCount();
      byDepth.computeIfAbsent(depth, key -> new ArrayList<>()).add(directory);
    }
    try {
      for (List<String> level : byDepth.descendingMap().values()) {
        Disk.inParallel(level, Disk.SYNC_THREADS, action);
      }
    } catch (IOException | InlayException e) {
      // Only the first failure is thrown, and another thread's may be the graver one.
      if (isUnsettled() && !(e instanceof InlayException known && isUnknown(known))) {
        throw unknown(state.root(), e);
      }
      throw e;
    }
  }

  private static boolean isUnknown(InlayException e) {
    return e.kind() == InlayException.Kind.OUTCOME_UNKNOWN;
  }

  /** Makes a change atomically. Null if it was made, else the reason why another writer won. */
  @Nullable String swap(Swap.Change change) throws IOException {
    Path directory = state.root().resolve(change.directory());
    Summaries.retire(directory, state.root(), history().summaries(change.run()));
    pace.reached(Step.SUMMARIES_RETIRED);
    Workspace work = new Workspace(state.work().resolve("" + exchanges.incrementAndGet()));
    String lost;
    try {
      lost = new Swap(change, state.root(), work, writers, pace).exchange();
    } catch (IOException | RuntimeException e) {
      settle(work, this::requireFree);
      throw e;
    }
    if (lost != null) {
      state.discard(work.path());
      return lost;
    }
    pace.reached(Step.EXCHANGED);
    // No waiting for writers now: every moment of it would show rows that one of them has removed.
    return settle(work, ignored -> {})
        ? null
        : "Another process changed " + directory + " during the commit.";
  }

  private boolean settle(Workspace work, Disk.Action<Path> beforeBackOut) {
    try {
      Journal journal = work.read();
      if (journal == null) {
        state.discard(work.path());
        return false;
      }
      return new Settlement(state, work, journal, pace).settle(beforeBackOut);
    } catch (IOException e) {
      throw unknown(state.root(), e);
    }
  }

  private static InlayException unknown(Path root, Exception e) {
    return new InlayException(
        InlayException.Kind.OUTCOME_UNKNOWN,
        "A commit to "
            + root
            + " could not be finished: "
            + Disk.describe(e)
            + ". Nothing was deleted, and the next run takes it up again.",
        e);
  }

  boolean isUnsettled() throws IOException {
    return !Disk.names(state.work()).isEmpty();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    probe.await();
    boolean tidy = false;
    try {
      try {
        if (!isUnsettled()) {
          history().dropEmptyRuns();
          tidy = true;
        }
      } finally {
        if (tidy) {
          lock.close();
        } else {
          lock.release();
        }
      }
    } catch (IOException e) {
      throw Disk.failure("tidy " + state.path(), e);
    }
  }
}
