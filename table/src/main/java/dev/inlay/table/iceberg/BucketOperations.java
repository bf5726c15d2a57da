package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Access;
import dev.inlay.table.InlayException;
import dev.inlay.table.TableLog;
import dev.inlay.table.iceberg.MetadataFolder.Version;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.StorageIO;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** Reads and commits a table on S3 that is named by path. A commit is a conditional create. */
public final class BucketOperations implements TableOperations {
  private final StorageIO io;
  private final String folder;
  private final @Nullable String named;
  private @Nullable TableMetadata current;

  private BucketOperations(StorageIO io, String location) {
    boolean file = location.contains(".metadata.json");
    this.io = io;
    this.folder =
        file
            ? location.substring(0, location.lastIndexOf('/'))
            : location + "/" + MetadataFolder.NAME;
    this.named = file ? location : null;
  }

  /** Opens a table by its root folder or by one of its metadata files. Writes nothing. */
  public static IcebergTable open(String location, Access access, int threads) {
    IcebergTable table = find(location, access, new S3Store(access.settings()), threads);
    if (table == null) {
      throw InlayException.refused("There is no Iceberg table at " + location + ". Check --table.");
    }
    return table;
  }

  /** Null if no Iceberg table is there. Otherwise the table closes the store. */
  public static @Nullable IcebergTable find(
      String location, Access access, S3Store store, int threads) {
    BucketOperations table = new BucketOperations(StorageIO.of(store), S3Store.checked(location));
    if (table.named == null && table.newest() == null) {
      return null;
    }
    return new IcebergTable(
        new SharedHome(table, metadata -> table.refusals(metadata, access), () -> {}, threads),
        threads);
  }

  private List<String> refusals(TableMetadata metadata, Access access) {
    Version read = version(metadata.metadataFileLocation());
    String home =
        metadata
            .location()
            .replaceFirst("^s3a", "s3")
            .replaceFirst("/*\\z", "/" + MetadataFolder.NAME);
    if (read == null
        || read.catalogs()
        || metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION)) {
      return List.of(LocalHome.OWNED_BY_CATALOG);
    } else if (named != null) {
      return List.of(
          "A metadata file names one version of a table. Name the table by its root folder, "
              + metadata.location()
              + ".");
    } else if (!home.equals(folder.replaceFirst("^s3a", "s3"))) {
      return List.of(
          "The table was moved or copied: its metadata places it at "
              + metadata.location()
              + ". Name it there.");
    }
    for (TableLog log : List.of(TableLog.DELTA, TableLog.HUDI)) {
      if (holdsFiles(folder.substring(0, folder.lastIndexOf('/') + 1) + log.folder())) {
        return List.of(log.mirroredAt(metadata.location()));
      }
    }
    return access.pathCommitRefusals();
  }

  private static @Nullable Version version(String location) {
    String name = location.substring(location.lastIndexOf('/') + 1);
    return name.matches("[\\w.-]+") ? MetadataFolder.parse(Path.of(name)) : null;
  }

  private @Nullable Version newest() {
    return io.store(folder).list(folder, false).stream()
        .flatMap(item -> Stream.ofNullable(version(item.location())))
        .max(MetadataFolder.AGE)
        .orElse(null);
  }

  @Override
  public synchronized TableMetadata current() {
    return current != null ? current : refresh();
  }

  @Override
  public synchronized TableMetadata refresh() {
    String file = named;
    if (file == null) {
      Version newest = newest();
      if (newest == null) {
        throw InlayException.failed(
            folder + " no longer holds a metadata.json. Check whether the table was dropped.");
      }
      file = folder + "/" + newest.file();
    }
    if (current == null || !file.equals(current.metadataFileLocation())) {
      try {
        current = TableMetadataParser.read(io, file);
      } catch (RuntimeException e) {
        throw Failures.explain("read " + file, e);
      }
    }
    return current;
  }

  @Override
  public synchronized void commit(TableMetadata base, TableMetadata metadata) {
    // A free name does not prove that the base is the newest: old versions may have been trimmed.
    if (!refresh().metadataFileLocation().equals(base.metadataFileLocation())) {
      throw new CommitFailedException("Another writer committed first");
    }
    long number = requireNonNull(version(base.metadataFileLocation())).number() + 1;
    String codec =
        metadata.property(
            TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT);
    String file = folder + "/v" + number + TableMetadataParser.getFileExtension(codec);
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = file.contains(".gz.") ? new GZIPOutputStream(bytes) : bytes) {
        out.write(TableMetadataParser.toJson(metadata).getBytes(StandardCharsets.UTF_8));
      }
      boolean created = io.store(file).createIfAbsent(file, bytes.toByteArray());
      // Also after a lost race, which may have been lost to this request's own first try.
      io.store(file).writeText(folder + "/version-hint.text", Long.toString(number));
      if (!created) {
        throw new CommitFailedException("Another writer created %s first", file);
      }
    } catch (IOException | InlayException e) {
      throw new CommitStateUnknownException(e);
    }
    CatalogUtil.deleteRemovedMetadataFiles(io, base, metadata);
    refresh();
  }

  @Override
  public StorageIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return current().location().replaceFirst("/*\\z", "/" + MetadataFolder.NAME + "/") + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current().location(), current().properties());
  }

  private boolean holdsFiles(String directory) {
    try {
      return !io.list(directory).isEmpty();
    } catch (IOException e) {
      throw Failures.explain("list " + directory, e);
    }
  }
}
