package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Failures;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A catalog's table, made thread-safe, with failures that name the catalog. */
final class CatalogOperations implements TableOperations {
  private final String catalog;
  private final String name;
  private final TableOperations table;
  private final FileIO io;

  CatalogOperations(String catalog, String name, TableOperations table) {
    this.catalog = catalog;
    this.name = name;
    this.table = table;
    this.io = table.io();
  }

  static InlayException explain(String catalog, String name, Throwable failure) {
    if (failure instanceof InlayException explained) {
      return explained;
    } else if (failure.getCause() instanceof InlayException explained) {
      return explained;
    } else if (failure instanceof NoSuchTableException
        || failure instanceof NoSuchNamespaceException) {
      return InlayException.refused(
          "The catalog "
              + catalog
              + " has no Iceberg table "
              + name
              + ". Check --table and --catalog.");
    }
    String reason = Failures.reason(failure);
    if (failure instanceof LinkageError || failure.getCause() instanceof NoSuchMethodException) {
      return InlayException.refused(
          "The catalog "
              + catalog
              + " needs a class that Inlay does not ship ("
              + reason
              + "). Name its jars in INLAY_CLASSPATH.");
    }
    return InlayException.failed(
        "Cannot load "
            + name
            + " from the catalog "
            + catalog
            + ": "
            + reason
            + (failure instanceof NotAuthorizedException || failure instanceof ForbiddenException
                ? ". Check the catalog's credentials and what they permit."
                : ". Check the catalog's address and credentials, and the network, then run again."),
        failure);
  }

  private synchronized <T> T ask(Supplier<T> question) {
    try {
      return question.get();
    } catch (RuntimeException e) {
      throw explain(catalog, name, e);
    }
  }

  @Override
  public TableMetadata current() {
    return ask(table::current);
  }

  @Override
  public TableMetadata refresh() {
    return ask(table::refresh);
  }

  @Override
  public synchronized void commit(TableMetadata base, TableMetadata metadata) {
    table.commit(base, metadata);
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String file) {
    return ask(() -> table.metadataFileLocation(file));
  }

  @Override
  public LocationProvider locationProvider() {
    return ask(table::locationProvider);
  }
}
