package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.Table;
import dev.inlay.table.storage.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Takes a run back by making the snapshot before it current, unless that drops anything else. */
final class Rollback {
  private static final int ATTEMPTS = 10;

  private Rollback() {}

  static Table.Undone undo(Home home, Branch branch, int threads) {
    TableMetadata metadata = home.operations().refresh();
    Refusals.throwIfAny(Refusals.toCommit(home, metadata));
    try (Run run = Run.start(home, branch)) {
      for (int attempt = 1; ; attempt++) {
        try {
          return attempt(run.operations(), branch, threads);
        } catch (CommitFailedException e) {
          if (attempt == ATTEMPTS) {
            throw InlayException.conflict(
                "Other writers kept changing " + home.location() + ". Run undo again.");
          }
        }
      }
    }
  }

  /** Iceberg's own rollback would retry on top of another writer's commit, and drop it. */
  private static Table.Undone attempt(TableOperations table, Branch branch, int threads) {
    TableMetadata base = table.refresh();
    Snapshot target = snapshotBeforeRun(base, branch.head(base));
    Snapshot head = requireNonNull(branch.head(base));
    Set<String> removed = files(table, base, head, threads);
    List<String> restored = new ArrayList<>();
    List<String> needed = new ArrayList<>();
    try {
      for (String file : files(table, base, target, threads)) {
        if (!removed.remove(file)) {
          restored.add(file);
        }
      }
      needed.addAll(restored);
      for (ManifestFile manifest : Manifests.list(table.io(), target)) {
        Manifests.readDeletes(table.io(), base, manifest, file -> needed.add(file.location()));
      }
    } catch (InlayException e) {
      throw cannot("the snapshot before it is unreadable (" + Failures.reason(e) + ")");
    }
    for (String file : needed) {
      if (!table.io().newInputFile(file).exists()) {
        throw cannot("its input " + file + " has been deleted");
      }
    }
    TableMetadata.Builder rollback =
        TableMetadata.buildFrom(base).setBranchSnapshot(target.snapshotId(), branch.name());
    SpecEvolution.revert(
        rollback,
        base,
        Stream.iterate(
            head,
            snapshot -> snapshot.snapshotId() != target.snapshotId(),
            snapshot -> base.snapshot(snapshot.parentId())));
    table.commit(base, rollback.build());
    return new Table.Undone(requireNonNull(mark(head, Run.ID)), removed.size(), restored.size());
  }

  private static Snapshot snapshotBeforeRun(TableMetadata metadata, @Nullable Snapshot head) {
    String run = null;
    Snapshot other = null;

    for (Snapshot snapshot = head; snapshot != null; snapshot = parent(metadata, snapshot)) {
      run = run == null ? mark(snapshot, Run.ID) : run;
      if (run == null || !run.equals(mark(snapshot, Run.ID))) {
        other = snapshot;
      } else if (other != null) {
        throw cannot(
            "another writer has committed since it began (snapshot "
                + other.snapshotId()
                + "), and a rollback would drop that");
      } else if ("1".equals(mark(snapshot, Run.STEP))) {
        Snapshot before = parent(metadata, snapshot);
        if (before != null) {
          return before;
        }
      }
    }
    throw run == null
        ? InlayException.refused(
            "The table's history holds no Inlay run, so there is nothing to undo.")
        : cannot("the snapshot before it has expired");
  }

  private static @Nullable Snapshot parent(TableMetadata metadata, Snapshot snapshot) {
    return snapshot.parentId() == null ? null : metadata.snapshot(snapshot.parentId());
  }

  private static @Nullable String mark(Snapshot snapshot, String name) {
    return snapshot.summary() == null ? null : snapshot.summary().get(name);
  }

  private static Set<String> files(
      TableOperations table, TableMetadata metadata, Snapshot snapshot, int threads) {
    Set<String> files = ConcurrentHashMap.newKeySet();
    List<ManifestFile> manifests =
        Manifests.list(table.io(), snapshot).stream()
            .filter(manifest -> manifest.content() == ManifestContent.DATA)
            .toList();
    Parallel.run(
        manifests.size(),
        threads,
        (worker, index) ->
            Manifests.read(
                table.io(),
                metadata,
                manifests.get(index),
                List.of("file_path"),
                file -> files.add(file.location())));
    return files;
  }

  private static InlayException cannot(String reason) {
    return InlayException.refused(
        "The last run cannot be undone: "
            + reason
            + ". The run changed no row; to change the layout, optimize with other keys.");
  }
}
