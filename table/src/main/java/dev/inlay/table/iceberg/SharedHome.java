package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.Journal;
import dev.inlay.table.storage.LocalFileIO;
import dev.inlay.table.storage.SharedJournal;
import dev.inlay.table.storage.StorageIO;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** A table in a catalog or on S3, where only the commit itself orders overlapping runs. */
final class SharedHome implements Home {
  private final String location;
  private final TableOperations operations;
  private final StorageIO io;
  private final Function<TableMetadata, List<String>> refusals;
  private final Closeable connection;
  private final int threads;
  private volatile @Nullable SharedJournal journal;

  SharedHome(
      TableOperations operations,
      Function<TableMetadata, List<String>> refusals,
      Closeable connection,
      int threads) {
    this.operations = operations;
    this.io = (StorageIO) operations.io();
    this.refusals = refusals;
    this.connection = connection;
    this.threads = threads;
    this.location = LocationUtil.stripTrailingSlash(operations.current().location());
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public TableOperations operations() {
    return operations;
  }

  @Override
  public List<String> refusals(TableMetadata metadata) {
    return refusals.apply(metadata);
  }

  @Override
  public boolean reaches(String file) {
    return io.reaches(file);
  }

  @Override
  public Journal claim() {
    SharedJournal started =
        new SharedJournal(
            io,
            operations.metadataFileLocation(".inlay-runs"),
            operations.current().uuid() + " " + location());
    journal = started;
    return started;
  }

  /** Every commit is preceded by this call. An object is durable once it exists. */
  @Override
  public void makeDurable(Collection<String> locations) {
    requireNonNull(journal).beforeCommit();
    new LocalFileIO().flush(locations.stream().filter(io::isLocal).toList(), null, threads);
  }

  @Override
  public void close() {
    io.close();
    try {
      connection.close();
    } catch (IOException e) {
      throw Failures.explain("close the catalog", e);
    }
  }
}
