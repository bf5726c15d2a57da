package dev.inlay.spark.job;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Address;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Projection;
import dev.inlay.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stand-ins for one group's files. The driver settles what a file means, its projection and its
 * deleted rows, so an executor needs neither the table nor its catalog.
 */
final class Inputs {
  private final Table table;
  private final Desk desk;
  private final int threads;
  private final Map<String, StandIn> byPath = new ConcurrentHashMap<>();

  /** Equal ones are kept once, so that a task of many files carries one schema. */
  private final Map<Projection, Fixed> projections = new ConcurrentHashMap<>();

  private record StandIn(DataFile original, DataFile file, Place place) {}

  private record Fixed(Projection projection) implements Function<ParquetFooter, Projection> {
    @Override
    public Projection apply(ParquetFooter footer) {
      return projection;
    }
  }

  Inputs(Table table, Desk desk, int threads) {
    this.table = table;
    this.desk = desk;
    this.threads = threads;
  }

  /** Reads the footers of those that are new. */
  void add(Stream<DataFile> files) {
    List<DataFile> unknown =
        List.copyOf(
            files
                .filter(file -> !byPath.containsKey(file.path()))
                .collect(Collectors.toMap(DataFile::path, file -> file, (first, again) -> first))
                .values());
    Parallel.map(unknown, threads, this::make).forEach(made -> byPath.put(made.file.path(), made));
  }

  private StandIn make(DataFile file) {
    return new StandIn(
        file,
        new DataFile(
            file.path(),
            file.partition(),
            file.bytes(),
            file.rows(),
            List.of(),
            file.deleted(),
            projections.computeIfAbsent(file.projection(table.footer(file)), Fixed::new)),
        desk.place(Address.of(table.open(file))));
  }

  DataFile standIn(DataFile file) {
    return requireNonNull(byPath.get(file.path())).file;
  }

  Map<String, Place> places(Stream<DataFile> files) {
    return files
        .map(DataFile::path)
        .distinct()
        .collect(Collectors.toMap(path -> path, path -> requireNonNull(byPath.get(path)).place));
  }

  /** Only the table knows which version of a local file was planned on, and says so on opening. */
  void checkUnchanged() {
    for (StandIn input : byPath.values()) {
      if (input.place.isLocal()) {
        try {
          table.open(input.original).newStream().close();
        } catch (IOException e) {
          throw InlayException.unreadable(input.file.path(), String.valueOf(e.getMessage()), e);
        }
      }
    }
  }
}
