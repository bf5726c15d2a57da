package dev.inlay.table;

import dev.inlay.table.folder.BucketFolder;
import dev.inlay.table.folder.FolderTable;
import dev.inlay.table.s3.S3Store;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a table by its location, whatever its format. */
public final class Tables {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):/");
  private static final Pattern LOCAL_URI =
      Pattern.compile("file:(?://(?:localhost)?)?(/(?!/).*)", Pattern.CASE_INSENSITIVE);

  private Tables() {}

  /**
   * Opens the table at a path or {@code file:} URI. Writes nothing.
   *
   * @throws InlayException REFUSED if there is no table of a supported format
   */
  public static Table open(String location, int threads) {
    Path path = localPath(location);
    if (Files.notExists(path)) {
      throw InlayException.refused(
          "There is no table at "
              + path
              + ": the path does not exist. Check --table"
              + (location.contains(".") && !location.contains("/")
                  ? ", or name its catalog with --catalog."
                  : "."));
    }
    boolean metadataFile = Files.isRegularFile(path) && TableLog.isIcebergMetadata(path);
    TableLog log = metadataFile ? TableLog.ICEBERG : TableLog.of(path);
    if (log == TableLog.ICEBERG) {
      return dev.inlay.table.iceberg.IcebergTable.open(path, threads);
    } else if (log == TableLog.DELTA) {
      return dev.inlay.table.delta.DeltaTable.open(path, threads);
    } else if (Files.isRegularFile(path)) {
      throw InlayException.refused(
          path + " is a single file. Name the folder that holds the table's files.");
    }
    return FolderTable.open(path, threads);
  }

  /** Opens a table by its name in a catalog, or by its location on S3 or a local disk. */
  public static Table open(String table, Access access, int threads) {
    String catalog = access.catalog();
    if (catalog != null) {
      return dev.inlay.table.iceberg.Catalogs.open(catalog, table, access, threads);
    } else if (isOnS3(table)) {
      return openOnS3(table, access, threads);
    }
    return open(table, threads);
  }

  private static Table openOnS3(String location, Access access, int threads) {
    S3Store store = new S3Store(access.settings());
    try {
      if (!store.list(S3Store.checked(location) + "/" + TableLog.DELTA.folder(), false).isEmpty()) {
        return dev.inlay.table.delta.DeltaTable.open(location, store, access, threads);
      }
      Table iceberg =
          dev.inlay.table.iceberg.BucketOperations.find(location, access, store, threads);
      return iceberg != null ? iceberg : new BucketFolder(store, location, access.offline());
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  public static boolean isOnS3(String location) {
    return location.startsWith("s3://") || location.startsWith("s3a://");
  }

  /**
   * The absolute path that a path or {@code file:} URI names.
   *
   * @throws InlayException REFUSED for any other URI
   */
  public static Path localPath(String location) {
    if (location.isBlank()) {
      throw InlayException.refused("The location is empty. Give the path of a folder.");
    }
    Matcher local = LOCAL_URI.matcher(location);
    Matcher scheme = SCHEME.matcher(location);
    try {
      if (local.matches()) {
        return uriPath(local.group(1));
      } else if (scheme.lookingAt()) {
        // The rest of a URI may hold a password, so it is not repeated.
        throw InlayException.refused(
            "Remote locations ("
                + scheme.group(1)
                + "://) are not supported here. Give a local path or a file:/// URI, or for --table and --output, s3://bucket/path.");
      }
      return Path.of(location).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw InlayException.refused(
          "Cannot use the path " + location + ": " + e.getReason() + ". Set LC_ALL=C.UTF-8.");
    }
  }

  /** Hadoop prints URIs unescaped, so an escape is undone only if no such path exists. */
  private static Path uriPath(String text) {
    Path verbatim = Path.of(text);
    try {
      URI uri = new URI(text.replace("?", "%3F").replace("#", "%23"));
      return Files.exists(verbatim) ? verbatim : Path.of(uri.getPath());
    } catch (URISyntaxException e) {
      return verbatim;
    }
  }
}
