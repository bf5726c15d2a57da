package dev.inlay.table.iceberg;

import dev.inlay.table.storage.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * Reads manifests and their lists, and notices when one is cut short. Avro takes such a file for
 * one that ends there, and a commit on top of it would drop the rest for good.
 */
final class Manifests {
  private Manifests() {}

  /** A snapshot's data and delete manifests. */
  static List<ManifestFile> list(FileIO io, Snapshot snapshot) {
    try {
      List<ManifestFile> manifests = snapshot.allManifests(io);
      String listed = Long.toString(manifests.stream().mapToLong(Manifests::liveFiles).sum());
      Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
      // Totals are optional and some writers get them wrong, so they only spare the closer look.
      boolean plausible =
          listed.equals(summary.get(SnapshotSummary.TOTAL_DATA_FILES_PROP))
              && "0".equals(summary.get(SnapshotSummary.TOTAL_DELETE_FILES_PROP));
      if (!plausible && snapshot.manifestListLocation() != null) {
        checkEnd(io, snapshot.manifestListLocation());
      }
      return manifests;
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read the manifest list " + snapshot.manifestListLocation(), e);
    }
  }

  /** Streams the given fields of a data manifest's live entries. */
  static void read(
      FileIO io,
      TableMetadata metadata,
      ManifestFile manifest,
      List<String> fields,
      Consumer<DataFile> action) {
    read(
        manifest,
        () -> ManifestFiles.read(manifest, io, metadata.specsById()).select(fields),
        action);
  }

  /** Streams the live entries of a manifest, if it is one of delete files. */
  static void readDeletes(
      FileIO io, TableMetadata metadata, ManifestFile manifest, Consumer<DeleteFile> action) {
    if (manifest.content() == ManifestContent.DELETES) {
      read(
          manifest,
          () -> ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById()),
          action);
    }
  }

  private static <F> void read(
      ManifestFile manifest, Supplier<CloseableIterable<F>> open, Consumer<F> action) {
    if (!hasLiveFiles(manifest)) {
      return;
    }
    long entries = 0;
    try (var reader = open.get()) {
      for (F file : reader) {
        action.accept(file);
        entries++;
      }
      if (entries < liveFiles(manifest)) {
        throw new EOFException("it is truncated");
      }
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read the manifest " + manifest.path(), e);
    }
  }

  static boolean hasLiveFiles(ManifestFile manifest) {
    return manifest.hasAddedFiles() || manifest.hasExistingFiles();
  }

  /** Zero where format 1 leaves the counts out. */
  static long liveFiles(ManifestFile manifest) {
    return (long) Objects.requireNonNullElse(manifest.addedFilesCount(), 0)
        + Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  private static void checkEnd(FileIO io, String location) throws IOException {
    byte[] bytes;
    try (InputStream in = io.newInputFile(location).newStream()) {
      bytes = in.readAllBytes();
    }
    try (var reader =
        new DataFileReader<>(new SeekableByteArrayInput(bytes), new GenericDatumReader<>())) {
      while (reader.hasNext()) {
        reader.next();
      }
      if (reader.previousSync() != bytes.length) {
        throw new EOFException("it is truncated");
      }
    }
  }
}
