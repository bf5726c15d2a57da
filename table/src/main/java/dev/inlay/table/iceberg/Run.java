package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Journal;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;

/** One run's hold on a table: the lock, its files, and the marks on its snapshots. */
final class Run implements AutoCloseable {
  static final String ID = "inlay.run-id";

  /** Counts a run's snapshots from 1, so that undo can tell whether it sees them all. */
  static final String STEP = "inlay.step";

  private static final int ASSIGN_ATTEMPTS = 3;

  private final String id = UUID.randomUUID().toString();
  private final Home home;
  private final Journal journal;
  private final Branch branch;
  private final Set<Long> olderSnapshots;
  private final Set<String> unsettled = ConcurrentHashMap.newKeySet();
  private final RunOperations operations;
  private int commits;
  private volatile boolean outcomeUnknown;
  private boolean closed;

  private Run(Home home, Branch branch, Journal journal) {
    this.branch = branch;
    this.home = home;
    this.journal = journal;
    this.operations = new RunOperations(home, branch, this::willCreate);
    TableMetadata metadata = operations.refresh();
    this.olderSnapshots =
        metadata.snapshots().stream()
            .map(snapshot -> snapshot.snapshotId())
            .collect(Collectors.toSet());
  }

  /** Takes the lock and deletes what a dead run left. */
  static Run start(Home home, Branch branch) {
    Journal journal = home.claim();
    try {
      Run run = new Run(home, branch, journal);
      Leftovers.delete(home.operations(), journal.abandoned());
      journal.start(run.olderSnapshots);
      return run;
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  TableOperations operations() {
    return operations;
  }

  org.apache.iceberg.Table table() {
    return new BaseTable(operations, home.location(), report -> {});
  }

  Branch branch() {
    return branch;
  }

  /**
   * Rows from before an upgrade to format 3 get their ids from the next commit. Were that another
   * writer's during the rewrite, the new files would not carry them, so an empty commit comes
   * first.
   */
  void assignRowIds() {
    for (int attempt = 1; lacksRowIds(operations.current()); attempt++) {
      try {
        operations.expectFewerRows(0);
        table().newFastAppend().toBranch(branch.name()).deleteWith(location -> {}).commit();
        return;
      } catch (CommitFailedException e) {
        // The writer that came first has most likely assigned them.
        if (attempt == ASSIGN_ATTEMPTS) {
          throw InlayException.conflict(
              "Other writers kept changing " + home.location() + ". Run again.");
        }
        operations.refresh();
      }
    }
  }

  private boolean lacksRowIds(TableMetadata metadata) {
    var head = branch.head(metadata);
    return metadata.formatVersion() >= 3
        && head != null
        && head.dataManifests(operations.io()).stream()
            .anyMatch(manifest -> manifest.firstRowId() == null);
  }

  boolean hasCommitted() {
    return commits > 0;
  }

  void willCreate(String location) {
    journal.add(location);
    unsettled.add(location);
  }

  /** Spares the clean-up a search for a file that is known to be committed or gone. */
  void settled(String location) {
    unsettled.remove(location);
  }

  /**
   * Commits a snapshot that is marked as this run's, and whose files hold {@code deletedRows} fewer
   * rows.
   */
  void commit(SnapshotUpdate<?> update, long deletedRows) {
    operations.expectFewerRows(deletedRows);
    if (!branch.equals(Branch.MAIN)) {
      update.toBranch(branch.name());
    }
    update.set(ID, id);
    update.set(STEP, Integer.toString(commits + 1));
    // Iceberg deletes on the word of an exception; close looks at the table first.
    update.deleteWith(location -> {});
    try {
      update.commit();
      commits++;
    } catch (InlayException e) {
      outcomeUnknown |= e.kind() == InlayException.Kind.OUTCOME_UNKNOWN;
      throw e;
    }
  }

  boolean isOutcomeUnknown() {
    return outcomeUnknown;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (journal) {
      if (!outcomeUnknown
          && Leftovers.delete(home.operations(), new Journal.Entries(olderSnapshots, unsettled))) {
        journal.clear();
      }
    }
  }
}
