package dev.inlay.table.iceberg;

import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.Journal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.LoggerFactory;

/** Deletes those files of an ended run that no snapshot refers to. */
final class Leftovers {
  private Leftovers() {}

  /** Returns false if the table could not be read or a file not deleted. In doubt, a file stays. */
  static boolean delete(TableOperations table, Journal.Entries files) {
    if (files.locations().isEmpty()) {
      return true;
    }
    try {
      TableMetadata metadata = table.refresh();
      // Such a catalog may hide the snapshots of other branches and tags.
      if (!metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
        return true;
      }
      Set<String> unused = new HashSet<>(files.locations());
      unused.removeIf(
          location -> !isWithin(metadata, location) || !table.io().newInputFile(location).exists());
      removeReferenced(table.io(), metadata, files.olderSnapshots(), unused);
      unused.forEach(table.io()::deleteFile);
      return true;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Leftovers.class)
          .warn("Some unused files of an Inlay run were left in the table: {}", Failures.reason(e));
      return false;
    }
  }

  /** A journal that was copied from another table names that table's files. */
  private static boolean isWithin(TableMetadata metadata, String location) {
    return Stream.of(
            metadata.location(),
            metadata.property(TableProperties.WRITE_DATA_LOCATION, metadata.location()))
        .map(folder -> LocationUtil.stripTrailingSlash(folder) + "/")
        .anyMatch(
            folder ->
                location.startsWith(folder)
                    && !location.substring(folder.length() - 1).contains("/../"));
  }

  /** The run id is no guide: its snapshots may have expired while their files live on. */
  private static void removeReferenced(
      FileIO io, TableMetadata metadata, Set<Long> olderSnapshots, Set<String> unused) {
    Set<ManifestFile> manifests = new HashSet<>();
    for (var snapshot : metadata.snapshots()) {
      if (!olderSnapshots.contains(snapshot.snapshotId())) {
        unused.remove(snapshot.manifestListLocation());
        manifests.addAll(Manifests.list(io, snapshot));
      }
    }
    manifests.forEach(manifest -> unused.remove(manifest.path()));
    if (unused.stream().anyMatch(location -> !location.endsWith(".avro"))) {
      for (ManifestFile manifest : manifests) {
        if (manifest.content() == ManifestContent.DATA
            && !olderSnapshots.contains(manifest.snapshotId())) {
          Manifests.read(
              io, metadata, manifest, List.of("file_path"), file -> unused.remove(file.location()));
        }
      }
    }
  }
}
