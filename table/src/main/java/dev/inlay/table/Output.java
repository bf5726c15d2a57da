package dev.inlay.table;

import dev.inlay.table.folder.NewBucketFolder;
import dev.inlay.table.folder.NewFolder;
import dev.inlay.table.partition.NewTableTarget;
import dev.inlay.table.partition.PartitionTarget;
import dev.inlay.table.s3.S3Store;
import java.nio.file.Path;
import java.util.Map;

/**
 * A new table to write, in place of changing the source.
 *
 * @param location an absolute path, or a folder on S3
 * @param iceberg whether it is an Iceberg table, not a plain folder
 */
public record Output(String location, boolean iceberg, Map<String, String> settings) {
  /** Refuses what {@link #begin} would, without writing. */
  public void check(Table source, Snapshot snapshot) {
    if (iceberg) {
      dev.inlay.table.iceberg.NewIcebergTable.check(source, source.forCopy(snapshot));
    }
    if (Tables.isOnS3(location)) {
      try (S3Store store = new S3Store(settings)) {
        new NewBucketFolder(source, snapshot, store, location).check();
      }
    } else {
      NewFolder.check(source, snapshot, Path.of(location));
    }
  }

  /** Starts a copy of a snapshot. Every file with rows must be replaced before it is finished. */
  public Transaction begin(Table source, Snapshot scanned) {
    Snapshot snapshot = source.forCopy(scanned);
    return iceberg
        ? dev.inlay.table.iceberg.NewIcebergTable.begin(
            source, snapshot, () -> folder(source, snapshot))
        : folder(source, snapshot);
  }

  private NewTable folder(Table source, Snapshot snapshot) {
    if (!Tables.isOnS3(location)) {
      return NewFolder.begin(source, snapshot, Path.of(location));
    }
    S3Store store = new S3Store(settings);
    try {
      NewBucketFolder folder = new NewBucketFolder(source, snapshot, store, location);
      folder.start();
      return folder;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  public PartitionTarget partitionTarget(Table source, Snapshot snapshot) {
    return new NewTableTarget(
        snapshot,
        iceberg,
        snapshot.files().stream()
            .anyMatch(file -> !source.outputDirectory(file.partition()).isEmpty()));
  }

  /** The finished table. */
  public Table open(int threads) {
    return Tables.open(location, new Access(null, settings, false), threads);
  }

  /** Leaves the settings out, since they may hold credentials. */
  @Override
  public String toString() {
    return location;
  }
}
