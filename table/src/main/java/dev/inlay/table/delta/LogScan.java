package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.ColumnStatistics;
import dev.inlay.table.DataFile;
import dev.inlay.table.DeletedRows;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Projection;
import dev.inlay.table.Snapshot;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.delta.FileLayout.Purpose;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The live files of one version, and what the log says of them. */
final class LogScan implements TableStatistics {
  private final Log log;
  private final Version version;
  private final StatisticsColumns chosen;
  private final StatisticsWriter writer;
  private final List<Columns.Leaf> timestamps;
  private final Projector projector;
  private final List<Column> bounded;
  private final Map<Column, Integer> positions = new HashMap<>();
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final List<String> readingRefusals;
  private final FooterReader footers;
  private final int threads;

  /**
   * A live file.
   *
   * @param rows negative while unknown
   * @param columns one for each bounded column
   * @param modern whether the log shows that no timestamp lies before 1900
   */
  private record Entry(
      String location, LogFile file, long rows, List<ColumnStatistics> columns, boolean modern) {}

  LogScan(
      Log log, Version version, Predicate<Column> withBounds, FooterReader footers, int threads) {
    this.log = log;
    this.version = version;
    this.footers = footers;
    this.threads = threads;
    this.chosen = new StatisticsColumns(version);
    this.timestamps =
        version.columns().leaves().stream()
            .filter(
                leaf ->
                    leaf.column().type().name().startsWith("timestamp")
                        && !version.columns().partitions().contains(leaf))
            .toList();
    this.projector = new Projector(version);
    this.bounded =
        version.columns().all().stream().filter(Column::isOrderable).filter(withBounds).toList();
    bounded.forEach(column -> positions.put(column, positions.size()));
    this.readingRefusals = new ArrayList<>(Refusals.ofReading(version));

    List<Entry> listed = new ArrayList<>();
    Set<Column> nanMaxima = new HashSet<>();
    log.forEachFile(
        version,
        (file, text) -> {
          RecordedStatistics recorded = RecordedStatistics.parse(text);
          listed.add(entry(file, recorded));
          if (text != null && text.contains("NaN")) {
            version.columns().leaves().stream()
                .filter(recorded::hasNaNMaximum)
                .forEach(leaf -> nanMaxima.add(leaf.column()));
          }
        });
    this.writer = new StatisticsWriter(version, chosen, nanMaxima);
    listed.sort(
        Comparator.comparingLong((Entry entry) -> entry.file.modified())
            .thenComparing(Entry::location));
    Set<String> doubled = new TreeSet<>();
    for (Entry entry : Parallel.map(listed, threads, this::completed)) {
      if (entries.put(entry.location, entry) != null) {
        doubled.add(entry.location);
      }
    }
    doubled.stream()
        .limit(1)
        .forEach(
            file ->
                readingRefusals.add(
                    "The log lists "
                        + file
                        + " twice. Repair the table with the engine that writes it."));
    entries.keySet().stream()
        .filter(file -> !log.home().reaches(file))
        .limit(1)
        .forEach(file -> readingRefusals.add(Refusals.outOfReach(file)));
    listed.stream()
        .flatMap(entry -> Refusals.ofFile(version.columns(), entry.file).stream())
        .findFirst()
        .ifPresent(readingRefusals::add);
  }

  private Entry entry(LogFile file, RecordedStatistics recorded) {
    List<ColumnStatistics> columns = new ArrayList<>(bounded.size());
    for (Column column : bounded) {
      Columns.Leaf leaf = requireNonNull(version.columns().find(column));
      columns.add(
          version.columns().partitions().contains(leaf)
              ? partition(file).statistics(leaf)
              : chosen.prunes(column) ? recorded.of(leaf) : ColumnStatistics.UNKNOWN);
    }
    return new Entry(
        LogFile.location(log.home().root(), file.path()),
        file,
        recorded.rows(),
        columns,
        timestamps.stream().allMatch(recorded::isModern));
  }

  /**
   * Takes a missing row count from the footer. Kernel does not read statistics that a checkpoint
   * holds only as a struct, so on such a table the footer stands in for those too.
   */
  private Entry completed(Entry entry) {
    if (entry.rows >= 0 || !log.home().reaches(entry.location)) {
      return entry;
    }
    ParquetFooter footer = footer(entry.location);
    List<ColumnStatistics> columns = new ArrayList<>(entry.columns);
    if (!version.property("delta.checkpoint.writeStatsAsJson", Boolean::parseBoolean, true)) {
      positions.forEach(
          (column, at) -> {
            if (chosen.prunes(column)) {
              columns.set(at, ColumnStatistics.of(footer.bounds(column)));
            }
          });
    }
    return new Entry(entry.location, entry.file, footer.rows(), columns, entry.modern);
  }

  ParquetFooter footer(String location) {
    return projector.identify(location, footers.read(location, log.home().file(location)));
  }

  /** With {@code readVectors} it knows which rows are deleted, and otherwise only how many. */
  Snapshot snapshot(boolean readVectors) {
    Set<String> refusals = new LinkedHashSet<>(readingRefusals);
    refusals.addAll(Refusals.ofProtocol(version));
    refusals.addAll(log.home().refusals());
    AtomicLong room = new AtomicLong(Runtime.getRuntime().maxMemory() / 10);
    return new Snapshot(
        version.columns().all(),
        bounded,
        partitionColumns().stream().map(Column::name).toList(),
        Parallel.map(
            List.copyOf(entries.values()),
            threads,
            entry ->
                new DataFile(
                    entry.location,
                    partition(entry.file).name(),
                    entry.file.bytes(),
                    Math.max(0, entry.rows),
                    entry.columns.stream().map(ColumnStatistics::bounds).toList(),
                    deleted(entry, readVectors, room),
                    projection(entry.location, Purpose.IN_PLACE))),
        List.copyOf(refusals),
        List.of());
  }

  Function<ParquetFooter, Projection> projection(String location, Purpose purpose) {
    Entry entry = requireNonNull(entries.get(location));
    return footer -> projector.project(location, entry.file, entry.modern, footer, purpose);
  }

  private DeletedRows deleted(Entry entry, boolean readVectors, AtomicLong room) {
    DeletionVectorDescriptor vector = entry.file.vector();
    if (vector == null || !readVectors) {
      return DeletedRows.estimated(vector == null ? 0 : vector.getCardinality());
    }
    RoaringBitmap positions = log.deletedRows(vector, entry.location, entry.rows);
    if (room.addAndGet(-positions.getLongSizeInBytes()) < 0) {
      throw InlayException.refused(
          "The table's deletion vectors take more than a tenth of the heap. Raise --memory.");
    }
    return DeletedRows.at(positions);
  }

  Version version() {
    return version;
  }

  StatisticsWriter writer() {
    return writer;
  }

  List<String> readingRefusals() {
    return readingRefusals;
  }

  @Nullable LogFile find(String location) {
    Entry entry = entries.get(location);
    return entry == null ? null : entry.file;
  }

  private Partition partition(LogFile file) {
    return new Partition(version.columns(), file.partitionValues());
  }

  @Override
  public List<Column> columns() {
    return version.columns().all();
  }

  @Override
  public List<Column> partitionColumns() {
    return version.columns().partitions().stream().map(Columns.Leaf::column).toList();
  }

  @Override
  public ColumnStatistics partition(DataFile file, Column column) {
    return ofPartition(file, column, Partition::statistics).orElse(ColumnStatistics.UNKNOWN);
  }

  @Override
  public Optional<String> partitionLiteral(DataFile file, Column column) {
    return ofPartition(file, column, Partition::literal).flatMap(literal -> literal);
  }

  private <T> Optional<T> ofPartition(
      DataFile file, Column column, BiFunction<Partition, Columns.Leaf, T> question) {
    LogFile listed = find(file.path());
    Columns.Leaf leaf = version.columns().partition(column.path().get(0));
    return listed == null || leaf == null
        ? Optional.empty()
        : Optional.of(question.apply(partition(listed), leaf));
  }

  @Override
  public ColumnStatistics file(DataFile file, Column column) {
    Entry entry = entries.get(file.path());
    Integer at = positions.get(column);
    return entry == null || at == null ? partition(file, column) : entry.columns.get(at);
  }

  @Override
  public boolean hasManifests() {
    return true;
  }
}
