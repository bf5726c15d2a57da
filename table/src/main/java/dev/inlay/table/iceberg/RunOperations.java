package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Failures;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * The table as one run commits to it. Every attempt is checked against the version it would follow,
 * and a reported failure is believed only after a look at the table: a catalog may apply a commit
 * and then time out, or collide with its own retry.
 */
final class RunOperations implements TableOperations {
  private final Home home;
  private final TableOperations table;
  private final Branch branch;
  private final Consumer<String> beforeCreate;
  private final Set<String> unflushed = ConcurrentHashMap.newKeySet();

  private long fewerRows;

  /** Tells {@code beforeCreate} of each new manifest and manifest list. */
  RunOperations(Home home, Branch branch, Consumer<String> beforeCreate) {
    this.branch = branch;
    this.home = home;
    this.table = home.operations();
    this.beforeCreate = beforeCreate;
  }

  /** How many deleted rows the next commit takes out of the data files. */
  void expectFewerRows(long rows) {
    fewerRows = rows;
  }

  /**
   * Commits a change that keeps the rows, or a rollback.
   *
   * @throws CommitFailedException if another writer came first
   * @throws InlayException OUTCOME_UNKNOWN; with any other kind, nothing was committed
   */
  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    var before = requireNonNull(branch.head(base));
    var after = requireNonNull(branch.head(next));
    boolean rollback = base.snapshot(after.snapshotId()) != null;
    Refusals.throwIfAny(rollback ? Refusals.toCommit(home, base) : Refusals.toRewrite(home, base));
    if (!rollback) {
      checkRows(before, after);
    }
    home.makeDurable(unflushed.stream().filter(file -> io().newInputFile(file).exists()).toList());
    unflushed.clear();
    try {
      table.commit(base, next);
    } catch (RuntimeException reported) {
      TableMetadata now;
      try {
        now = table.refresh();
      } catch (RuntimeException e) {
        reported.addSuppressed(e);
        throw unknown(reported);
      }
      var head = branch.head(now);
      boolean applied =
          rollback
              ? head != null
                  && !SnapshotUtil.isAncestorOf(
                      head.snapshotId(), before.snapshotId(), now::snapshot)
              : now.snapshot(after.snapshotId()) != null;
      if (!applied) {
        throw reported instanceof CleanableFailure || reported instanceof InlayException
            ? reported
            : unknown(reported);
      }
    }
  }

  /** Iceberg does not notice lost rows, such as those of a file that is listed twice. */
  private void checkRows(org.apache.iceberg.Snapshot before, org.apache.iceberg.Snapshot after) {
    long had = rows(before);
    long has = rows(after);
    if (had >= 0 && has >= 0 && had - fewerRows != has) {
      throw InlayException.failed(
          "The commit would take the table from "
              + had
              + " rows to "
              + has
              + ", so it was not made. Run scan to check the table.");
    }
  }

  /** Negative if a manifest of format 1 does not say. */
  private long rows(org.apache.iceberg.Snapshot snapshot) {
    long rows = 0;
    for (ManifestFile manifest : snapshot.dataManifests(io())) {
      if (manifest.addedRowsCount() == null || manifest.existingRowsCount() == null) {
        return -1;
      }
      rows += manifest.addedRowsCount() + manifest.existingRowsCount();
    }
    return rows;
  }

  private InlayException unknown(RuntimeException cause) {
    return new InlayException(
        InlayException.Kind.OUTCOME_UNKNOWN,
        "The commit to "
            + home.location()
            + " may or may not have happened: "
            + Failures.reason(cause)
            + ". The table holds every row either way and nothing was deleted. Run again.",
        cause);
  }

  @Override
  public String metadataFileLocation(String name) {
    String location = table.metadataFileLocation(name);
    beforeCreate.accept(location);
    unflushed.add(location);
    return location;
  }

  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public FileIO io() {
    return table.io();
  }

  @Override
  public LocationProvider locationProvider() {
    return table.locationProvider();
  }
}
