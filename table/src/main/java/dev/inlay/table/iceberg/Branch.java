package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The line of snapshots that is scanned and committed to. */
record Branch(String name) {
  static final Branch MAIN = new Branch(SnapshotRef.MAIN_BRANCH);

  /** Null if nothing was ever committed to it. */
  @Nullable Snapshot head(TableMetadata metadata) {
    SnapshotRef ref = metadata.ref(name);
    return ref == null ? null : metadata.snapshot(ref.snapshotId());
  }

  void checkExists(TableMetadata metadata) {
    Set<String> branches = new TreeSet<>(Set.of(MAIN.name));
    metadata.refs().entrySet().stream()
        .filter(ref -> ref.getValue().isBranch())
        .forEach(ref -> branches.add(ref.getKey()));
    if (!branches.contains(name)) {
      throw InlayException.refused(
          (metadata.ref(name) == null
                  ? "The table has no branch " + name
                  : name + " is a tag, which cannot change")
              + ". Give --branch one of: "
              + String.join(", ", branches)
              + ".");
    }
  }

  /** Streams each live data file with the delete files that Iceberg's readers apply to it. */
  void forEachFile(FileIO io, TableMetadata metadata, Consumer<FileScanTask> action) {
    if (head(metadata) == null) {
      return;
    }
    var table = new BaseTable(new StaticTableOperations(metadata, io), "table", report -> {});
    try (var tasks = table.newScan().useRef(name).planFiles()) {
      tasks.forEach(action);
    } catch (IOException | RuntimeException e) {
      throw Failures.explain(
          "match the delete files of " + metadata.location() + " to its data files", e);
    }
  }
}
