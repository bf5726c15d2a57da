package org.apache.iceberg;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's rewrite of files, with a check of the caller's on each attempt, and without its pruning
 * of old delete files.
 *
 * <p>Iceberg drops the delete files that are older than all data files, but overlooks the files
 * being added. When those carry an earlier sequence number, an equality delete that arrived during
 * the rewrite is dropped and its rows return. No public hook reaches that step, which is why this
 * class lies in Iceberg's package.
 */
public final class GuardedRewrite extends BaseRewriteFiles {
  private final BiConsumer<TableMetadata, @Nullable Snapshot> check;

  /**
   * The check sees the version and the snapshot that an attempt would follow, and throws to stop
   * it.
   */
  public GuardedRewrite(
      TableOperations table, BiConsumer<TableMetadata, @Nullable Snapshot> check) {
    super("table", table);
    this.check = check;
  }

  @Override
  protected void validate(TableMetadata base, @Nullable Snapshot parent) {
    check.accept(base, parent);
    super.validate(base, parent);
  }

  @Override
  public List<ManifestFile> apply(TableMetadata base, @Nullable Snapshot parent) {
    List<ManifestFile> manifests =
        super.apply(base, parent == null ? null : withOldestManifest(base, parent));
    if (deletesDataFiles() && summary().containsKey(SnapshotSummary.REMOVED_EQ_DELETE_FILES_PROP)) {
      throw new IllegalStateException("the commit would drop an equality delete file");
    }
    return manifests;
  }

  /**
   * An empty manifest is never opened or kept, yet its sequence number 0 counts as the oldest data.
   */
  private Snapshot withOldestManifest(TableMetadata base, Snapshot parent) {
    List<ManifestFile> manifests = new ArrayList<>(parent.dataManifests(ops().io()));
    manifests.add(
        new GenericManifestFile(
            "empty",
            0,
            base.defaultSpecId(),
            ManifestContent.DATA,
            0,
            0,
            parent.snapshotId(),
            List.of(),
            null,
            0,
            0L,
            0,
            0L,
            0,
            0L,
            null));
    return (Snapshot)
        Proxy.newProxyInstance(
            Snapshot.class.getClassLoader(),
            new Class<?>[] {Snapshot.class},
            (proxy, method, arguments) ->
                method.getName().equals("dataManifests")
                    ? manifests
                    : method.invoke(parent, arguments));
  }
}
