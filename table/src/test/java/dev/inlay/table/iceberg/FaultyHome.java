package dev.inlay.table.iceberg;

import dev.inlay.table.storage.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A local table whose commits pass through a test's hands. */
record FaultyHome(Home home, Consumer<Runnable> onCommit, BooleanSupplier unreachable)
    implements Home, TableOperations {
  /** The consumer is given the real commit, to run or not. */
  static IcebergTable open(Path root, Consumer<Runnable> onCommit) {
    return open(root, onCommit, () -> false);
  }

  static IcebergTable open(Path root, Consumer<Runnable> onCommit, BooleanSupplier unreachable) {
    return new IcebergTable(new FaultyHome(LocalHome.open(root, 2), onCommit, unreachable), 2);
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    onCommit.accept(() -> home.operations().commit(base, metadata));
  }

  @Override
  public TableMetadata refresh() {
    if (unreachable.getAsBoolean()) {
      throw new UncheckedIOException(new IOException("unreachable"));
    }
    return home.operations().refresh();
  }

  @Override
  public TableOperations operations() {
    return this;
  }

  @Override
  public TableMetadata current() {
    return home.operations().current();
  }

  @Override
  public FileIO io() {
    return home.operations().io();
  }

  @Override
  public String metadataFileLocation(String name) {
    return home.operations().metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return home.operations().locationProvider();
  }

  @Override
  public String location() {
    return home.location();
  }

  @Override
  public List<String> refusals(TableMetadata metadata) {
    return home.refusals(metadata);
  }

  @Override
  public boolean reaches(String location) {
    return home.reaches(location);
  }

  @Override
  public Journal claim() {
    return home.claim();
  }

  @Override
  public void makeDurable(Collection<String> locations) {
    home.makeDurable(locations);
  }
}
