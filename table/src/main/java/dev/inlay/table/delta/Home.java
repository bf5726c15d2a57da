package dev.inlay.table.delta;

import dev.inlay.table.InlayException;
import dev.inlay.table.s3.S3Store.Item;
import dev.inlay.table.storage.Journal;
import dev.inlay.table.storage.ParquetFile;
import dev.inlay.table.storage.StorageIO;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** Where a table lives: all that differs between a local folder and S3. */
interface Home {
  String LOG = "/_delta_log";

  /** Inlay's own files. VACUUM leaves a folder alone whose name starts like this. */
  String STATE = "/_inlay";

  /** Without a closing slash. */
  String root();

  StorageIO io();

  /** Whether a file lies on the same kind of storage as the log. */
  boolean reaches(String location);

  /** Throws REFUSED for a file that is out of reach. */
  default ParquetFile file(String location) {
    if (!reaches(location)) {
      throw InlayException.refused(Refusals.outOfReach(location));
    }
    return new ParquetFile(io(), location);
  }

  /** The files directly in the log's folder whose names sort at or after this one, in order. */
  List<Item> listLog(String from) throws IOException;

  /** Why nothing may be committed here, each with its remedy. */
  List<String> refusals();

  /**
   * Starts a journal, and where there is a lock, keeps other runs out until it is closed.
   *
   * @throws InlayException CONFLICT if another run is at work
   */
  Journal claim(String tableId);

  /** Returns once these closed files would survive a power cut. Precedes every commit. */
  void makeDurable(Collection<String> locations);

  /**
   * Creates a file of the log, whole or not at all. Returns false if the name is taken, perhaps by
   * this call's own first try.
   *
   * @throws IOException if it is unknown whether the file was created
   */
  boolean createIfAbsent(String location, byte[] content) throws IOException;

  /** Replaces a small file atomically. */
  void writeText(String location, String text) throws IOException;
}
