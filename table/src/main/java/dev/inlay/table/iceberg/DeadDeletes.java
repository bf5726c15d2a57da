package dev.inlay.table.iceberg;

import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.GuardedRewrite;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;

/** Drops the delete files that apply to no live data file. */
final class DeadDeletes {
  private DeadDeletes() {}

  static void drop(Run run, PositionDeletes positions) {
    TableMetadata metadata = run.operations().refresh();
    var judged = run.branch().head(metadata);
    if (judged == null) {
      return;
    }
    DeleteFileSet dead = DeleteFileSet.create();
    for (var manifest : Manifests.list(run.operations().io(), judged)) {
      Manifests.readDeletes(
          run.operations().io(), metadata, manifest, file -> dead.add(file.copyWithoutStats()));
    }
    if (!dead.isEmpty()) {
      run.branch()
          .forEachFile(
              run.operations().io(),
              metadata,
              task -> {
                for (DeleteFile file : task.deletes()) {
                  if (dead.contains(file)
                      && (file.content() == FileContent.EQUALITY_DELETES
                          || positions.names(file, task.file().location()))) {
                    dead.remove(file);
                  }
                }
              });
    }
    if (!dead.isEmpty()) {
      // A rollback brings back the data files that these still apply to.
      GuardedRewrite rewrite =
          new GuardedRewrite(
              run.operations(),
              (base, parent) ->
                  ValidationException.check(
                      parent != null
                          && SnapshotUtil.isAncestorOf(
                              parent.snapshotId(), judged.snapshotId(), base::snapshot),
                      "the table was rolled back"));
      dead.forEach(rewrite::deleteFile);
      run.commit(rewrite, 0);
    }
  }
}
