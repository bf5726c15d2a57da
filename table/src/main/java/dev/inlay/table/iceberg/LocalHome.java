package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.TableLog;
import dev.inlay.table.iceberg.MetadataFolder.Version;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.Journal;
import dev.inlay.table.storage.LocalFileIO;
import dev.inlay.table.storage.LocalJournal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** A table on a local disk, named by its root folder or by a metadata file. */
final class LocalHome implements Home {
  static final String OWNED_BY_CATALOG =
      "A catalog owns this table and would never see a commit made by path. Name it by that catalog: --table namespace.name --catalog NAME.";

  private final Path root;
  private final MetadataFolder folder;
  private final @Nullable Path pinned;
  private final PathOperations operations;
  private final int threads;

  private LocalHome(MetadataFolder folder, @Nullable Path pinned, int threads) {
    this.root = Objects.requireNonNullElse(folder.path().getParent(), folder.path());
    this.folder = folder;
    this.pinned = pinned;
    this.operations = new PathOperations(folder, pinned);
    this.threads = threads;
  }

  static LocalHome open(Path named, int threads) {
    try {
      LocalHome home = find(named.toAbsolutePath(), threads);
      TableMetadata metadata = home.operations.current();
      if (home.folder.path().endsWith(MetadataFolder.NAME) && !home.isAtItsLocation(metadata)) {
        home.operations.relocate(LocationUtil.stripTrailingSlash(metadata.location()), home.root);
      }
      return home;
    } catch (IOException e) {
      throw Failures.explain("open " + named, e);
    }
  }

  private static LocalHome find(Path named, int threads) throws IOException {
    if (Files.isDirectory(named.resolve(MetadataFolder.NAME))) {
      return new LocalHome(
          new MetadataFolder(named.toRealPath().resolve(MetadataFolder.NAME)), null, threads);
    } else if (!Files.isRegularFile(named) || !named.toString().contains(".metadata.json")) {
      throw InlayException.refused(
          "There is no Iceberg table at "
              + named
              + ". Name the folder that holds metadata/, or a metadata.json.");
    }
    Path file = named.toRealPath();
    MetadataFolder folder = new MetadataFolder(requireNonNull(file.getParent()));
    Version newest = folder.newest();
    return new LocalHome(
        folder, newest != null && newest.file().equals(file) ? null : file, threads);
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  public TableOperations operations() {
    return operations;
  }

  @Override
  public boolean reaches(String location) {
    return operations.io().reaches(location);
  }

  @Override
  public List<String> refusals(TableMetadata metadata) {
    List<String> refusals = new ArrayList<>();
    Version read = MetadataFolder.parse(Path.of(metadata.metadataFileLocation()));
    if ((read != null && read.catalogs())
        || metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION)) {
      refusals.add(OWNED_BY_CATALOG);
    } else if (pinned != null) {
      refusals.add(
          pinned
              + " is not the table's current metadata file. Name the table by its root folder, "
              + metadata.location()
              + ".");
    }
    TableLog log = TableLog.of(root);
    if (log != null && log != TableLog.ICEBERG) {
      refusals.add(log.mirroredAt(root.toString()));
    }
    if (!isAtItsLocation(metadata) && pinned == null) {
      refusals.add(
          "The table at "
              + root
              + " was moved or copied: its metadata places it at "
              + metadata.location()
              + ". Name it there, or correct its paths with Spark's rewrite_table_path.");
    }
    return refusals;
  }

  private boolean isAtItsLocation(TableMetadata metadata) {
    LocalFileIO plain = new LocalFileIO();
    try {
      return plain.reaches(metadata.location())
          && Files.isSameFile(
              plain.path(metadata.location()).resolve(MetadataFolder.NAME), folder.path());
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public Journal claim() {
    try {
      Path file = folder.path().toRealPath().resolve(".inlay-run");
      LocalJournal journal = LocalJournal.lock(file, location());
      try {
        LocalFileIO.checkHardLinks(file);
        folder.recover();
        return journal;
      } catch (IOException | RuntimeException e) {
        journal.close();
        throw e;
      }
    } catch (IOException e) {
      throw Failures.explain("write to " + folder.path(), e);
    }
  }

  @Override
  public void makeDurable(Collection<String> locations) {
    operations.io().flush(locations, root, threads);
  }
}
