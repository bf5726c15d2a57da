package dev.inlay.table.iceberg;

import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Journal;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** Where a table lives: all that differs between a local folder, a catalog and an object store. */
interface Home {
  /** For people. */
  String location();

  TableOperations operations();

  /** Why the table must not be changed under this name, each with its remedy. */
  List<String> refusals(TableMetadata metadata);

  /** Whether files at this location can be read and written. */
  boolean reaches(String location);

  /**
   * Starts a journal, and where there is a lock, keeps other runs out until it is closed.
   *
   * @throws InlayException CONFLICT if another run is at work
   */
  Journal claim();

  /** Returns once these closed files would survive a power cut. */
  void makeDurable(Collection<String> locations);

  default void close() {
    operations().io().close();
  }
}
