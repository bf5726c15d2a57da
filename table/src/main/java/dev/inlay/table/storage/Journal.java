package dev.inlay.table.storage;

import java.util.Set;

/**
 * Names each file that a run is about to create, so that the next run can clean up after a crash.
 */
public interface Journal extends AutoCloseable {
  /**
   * Files of one run.
   *
   * @param olderSnapshots those that existed before the run, and so hold none of its files
   */
  record Entries(Set<Long> olderSnapshots, Set<String> locations) {}

  /** The files of an earlier run that is provably dead. */
  Entries abandoned();

  /** Forgets the earlier run and starts this one's record. */
  void start(Set<Long> olderSnapshots);

  /** Thread-safe. */
  void add(String location);

  /** Marks every file as dealt with. */
  void clear();

  @Override
  void close();
}
