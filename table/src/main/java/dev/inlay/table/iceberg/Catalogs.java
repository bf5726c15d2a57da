package dev.inlay.table.iceberg;

import dev.inlay.table.Access;
import dev.inlay.table.InlayException;
import dev.inlay.table.Tables;
import dev.inlay.table.catalog.CatalogSettings;
import dev.inlay.table.s3.S3Settings;
import dev.inlay.table.storage.StorageIO;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.LocationUtil;

/** Opens an Iceberg table by its name in a catalog. Writes nothing. */
public final class Catalogs {
  private Catalogs() {}

  public static IcebergTable open(String catalog, String name, Access access, int threads) {
    if (!name.matches("[^./]+(\\.[^./]+)+")) {
      throw InlayException.refused(
          "With --catalog, --table takes a name such as sales.orders, not '"
              + name
              + "'. Leave --catalog out to name a path.");
    }
    Map<String, String> properties =
        CatalogSettings.of(
            catalog, access.settings(), System.getenv(), Path.of("").toAbsolutePath());
    if ("hadoop".equals(properties.get("type"))) {
      // Such a catalog is only a naming rule, and its own commit is not atomic.
      String location =
          LocationUtil.stripTrailingSlash(properties.get("warehouse"))
              + "/"
              + name.replace('.', '/');
      return location.startsWith("s3")
          ? BucketOperations.open(location, new Access(null, properties, access.offline()), threads)
          : IcebergTable.open(Tables.localPath(location), threads);
    }
    Closeable connection = () -> {};
    try {
      TableIdentifier identifier = TableIdentifier.parse(name);
      BaseTable table;
      if ("rest".equals(properties.get("type"))) {
        // The server's configuration would outrank an io-impl of ours.
        RESTSessionCatalog rest =
            new RESTSessionCatalog(Catalogs::client, (context, merged) -> StorageIO.of(merged));
        connection = rest;
        rest.initialize(catalog, properties);
        Catalog session = rest.asCatalog(SessionCatalog.SessionContext.createEmpty());
        table = (BaseTable) session.loadTable(identifier);
        ((StorageIO) table.io()).renewFrom(() -> (StorageIO) session.loadTable(identifier).io());
      } else {
        Catalog loaded = load(catalog, properties);
        connection = loaded instanceof Closeable closeable ? closeable : connection;
        table = (BaseTable) loaded.loadTable(identifier);
      }
      if (!(table.io() instanceof StorageIO)) {
        throw InlayException.refused(
            "The catalog "
                + catalog
                + " reads files by "
                + table.io().getClass().getName()
                + ", as for an encrypted table, which Inlay cannot use. Use the engine that writes it.");
      }
      return new IcebergTable(
          new SharedHome(
              new CatalogOperations(catalog, name, table.operations()),
              metadata -> List.of(),
              connection,
              threads),
          threads);
    } catch (RuntimeException | LinkageError e) {
      try {
        connection.close();
      } catch (IOException | RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw CatalogOperations.explain(catalog, name, e);
    }
  }

  private static HTTPClient client(Map<String, String> properties) {
    return HTTPClient.builder(properties)
        .uri(properties.get(CatalogProperties.URI))
        .withHeaders(RESTUtil.configHeaders(properties))
        .build();
  }

  private static Catalog load(String name, Map<String, String> properties) {
    properties.put(CatalogProperties.FILE_IO_IMPL, StorageIO.class.getName());
    Configuration hadoop = new Configuration();
    S3Settings.forHadoop(properties).forEach(hadoop::set);
    try {
      return CatalogUtil.buildIcebergCatalog(name, properties, hadoop);
    } catch (UnsupportedOperationException e) {
      throw InlayException.refused(
          e.getMessage() + ". Use rest, sql, glue or hadoop, or name a class with catalog-impl.");
    }
  }
}
