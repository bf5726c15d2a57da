package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.iceberg.MetadataFolder.Version;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.LocalFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Reads and commits a local table named by path, in step with Iceberg's Hadoop tables. */
final class PathOperations implements TableOperations {
  private static final int READ_ATTEMPTS = 3;

  private final MetadataFolder folder;
  private final @Nullable Path pinned;
  private LocalFileIO io = new LocalFileIO();
  private @Nullable Stamp stamp;
  private @Nullable TableMetadata current;

  /** A name is not enough: Hadoop can overwrite a version, and a table can be made anew. */
  private record Stamp(Path file, long bytes, FileTime modified) {}

  /** Reads the pinned file if there is one, else always the newest. */
  PathOperations(MetadataFolder folder, @Nullable Path pinned) {
    this.folder = folder;
    this.pinned = pinned;
  }

  /** From now on, reads what the metadata places under one location from another. */
  synchronized void relocate(String from, Path to) {
    io = new LocalFileIO(from, to.toString());
  }

  @Override
  public synchronized TableMetadata current() {
    return current != null ? current : refresh();
  }

  @Override
  public synchronized TableMetadata refresh() {
    for (int attempt = 1; ; attempt++) {
      try {
        return read(pinned != null ? pinned : newestFile());
      } catch (NoSuchFileException | NotFoundException e) {
        // A writer that trims old versions can delete the one just listed.
        if (attempt == READ_ATTEMPTS) {
          throw Failures.explain("read " + folder.path(), e);
        }
      } catch (IOException e) {
        throw Failures.explain("read " + folder.path(), e);
      }
    }
  }

  private Path newestFile() throws IOException {
    Version newest = folder.newest();
    if (newest == null) {
      throw InlayException.refused(
          folder.path()
              + " holds no numbered metadata.json. Name an Iceberg table's root folder, or its metadata.json.");
    }
    return newest.file();
  }

  private TableMetadata read(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    Stamp found = new Stamp(file, attributes.size(), attributes.lastModifiedTime());
    if (current == null || !found.equals(stamp)) {
      current = parse(file);
      stamp = found;
    }
    return current;
  }

  private static TableMetadata parse(Path file) {
    try {
      return TableMetadataParser.read(new LocalFileIO(), file.toString());
    } catch (NotFoundException e) {
      throw e;
    } catch (RuntimeException e) {
      if (Failures.reason(e).contains("unsupported version")) {
        throw InlayException.refused(
            file
                + " has an Iceberg format version above 3, which Inlay cannot read. Use the engine that wrote it.");
      }
      throw Failures.explain("read " + file, e);
    }
  }

  /** The base is null for a new table. */
  @Override
  public synchronized void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    String extension =
        TableMetadataParser.getFileExtension(
            metadata.property(
                TableProperties.METADATA_COMPRESSION,
                TableProperties.METADATA_COMPRESSION_DEFAULT));
    // One name serves every commit, since the journal's lock keeps other runs out.
    Path draft = folder.path().resolve(MetadataFolder.DRAFT + extension);
    try {
      Files.deleteIfExists(draft);
      TableMetadataParser.write(metadata, io.newOutputFile(draft.toString()));
      LocalFileIO.sync(draft);
      Path name = folder.path().resolve("v" + numberAfter(base) + extension);
      publish(draft, name);
    } catch (IOException | UncheckedIOException e) {
      throw Failures.explain("write " + draft, e);
    } finally {
      // What is left is hidden, and the next run removes it.
      boolean unused = draft.toFile().delete();
    }
    try {
      folder.updateHint();
    } catch (IOException e) {
      throw new CommitStateUnknownException(e);
    }
    CatalogUtil.deleteRemovedMetadataFiles(io, base, metadata);
  }

  /** A free name does not prove that the base is the newest: old versions may have been trimmed. */
  private long numberAfter(@Nullable TableMetadata base) throws IOException {
    Version newest = folder.newest();
    if (newest == null && base == null) {
      return 1;
    } else if (newest != null
        && base != null
        && !newest.catalogs()
        && isFileOf(base, newest.file())) {
      return newest.number() + 1;
    }
    throw new CommitFailedException("Another writer committed first");
  }

  private boolean isFileOf(TableMetadata base, Path file) throws IOException {
    return file.toString().equals(base.metadataFileLocation()) && read(file).equals(base);
  }

  private void publish(Path draft, Path name) {
    try {
      MetadataFolder.publish(draft, name);
      LocalFileIO.sync(folder.path());
    } catch (FileAlreadyExistsException e) {
      throw new CommitFailedException(e, "Another writer created %s first", name);
    } catch (IOException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  @Override
  public synchronized LocalFileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return LocationUtil.stripTrailingSlash(current().location())
        + "/"
        + MetadataFolder.NAME
        + "/"
        + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current().location(), current().properties());
  }
}
