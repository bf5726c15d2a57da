package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Access;
import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.Parallel;
import dev.inlay.table.ParquetFooter;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Table;
import dev.inlay.table.TableStatistics;
import dev.inlay.table.Transaction;
import dev.inlay.table.WriteSettings;
import dev.inlay.table.delta.FileLayout.Purpose;
import dev.inlay.table.s3.S3Store;
import dev.inlay.table.storage.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/** A Delta table. Each scan reads its newest version; settings are those of the last one read. */
public final class DeltaTable implements Table {
  static final String LAYOUT = Home.STATE + "/layout";

  private final Home home;
  private final Log log;
  private final int threads;
  private final FooterReader footers = new FooterReader();
  private volatile Version version;
  private volatile @Nullable LogScan scanned;

  DeltaTable(Home home, int threads) {
    this.home = home;
    this.log = new Log(home);
    this.threads = threads;
    this.version = log.latest();
  }

  /** Opens a local table by its root folder. Writes nothing. */
  public static Table open(Path root, int threads) {
    try {
      return new DeltaTable(new LocalHome(root.toRealPath(), threads), threads);
    } catch (IOException e) {
      throw Failures.explain("open " + root, e);
    }
  }

  /** Opens a table on S3, which then closes the store. Writes nothing. */
  public static Table open(String root, S3Store store, Access access, int threads) {
    return new DeltaTable(new BucketHome(S3Store.checked(root), store, access), threads);
  }

  @Override
  public String format() {
    return "Delta table";
  }

  @Override
  public String location() {
    return home.root();
  }

  @Override
  public Snapshot scan(Predicate<Column> withBounds) {
    return scanLog(log.latest(), withBounds).snapshot(false);
  }

  @Override
  public Snapshot scanRows(Predicate<Column> withBounds) {
    return scanLog(log.latest(), withBounds).snapshot(true);
  }

  private LogScan scanLog(Version latest, Predicate<Column> withBounds) {
    LogScan scan = new LogScan(log, latest, withBounds, footers, threads);
    version = latest;
    scanned = scan;
    return scan;
  }

  private LogScan latestScan() {
    LogScan scan = scanned;
    return scan != null ? scan : scanLog(version, column -> false);
  }

  @Override
  public TableStatistics statistics(Snapshot snapshot) {
    return latestScan();
  }

  @Override
  public InputFile open(DataFile file) {
    return home.file(file.path());
  }

  /** Refuses a file that cannot be rewritten exactly. */
  @Override
  public ParquetFooter footer(DataFile file) {
    ParquetFooter footer = latestScan().footer(file.path());
    if (footer.rows() != file.rows()) {
      throw InlayException.unreadable(
          file.path(),
          "it holds " + footer.rows() + " rows where the log says " + file.rows(),
          null);
    }
    return footer;
  }

  @Override
  public WriteSettings writeSettings() {
    return WriteProperties.of(version);
  }

  @Override
  public Bounds recordedBounds(Column key, Bounds exact, boolean hasNaN) {
    return latestScan().writer().recorded(key, exact, hasNaN);
  }

  @Override
  public List<String> keyNotes(List<Column> keys) {
    StatisticsColumns columns = latestScan().writer().columns();
    return keys.stream().flatMap(key -> columns.note(key).stream()).toList();
  }

  @Override
  public @Nullable String rememberedLayout() {
    var file = home.io().newInputFile(home.root() + LAYOUT);
    if (!file.exists()) {
      return null;
    }
    try (InputStream in = file.newStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException | RuntimeException e) {
      throw Failures.explain("read " + file.location(), e);
    }
  }

  @Override
  public Predicate<DataFile> arrivedAfter(Instant moment) {
    LogScan scan = latestScan();
    return file -> requireNonNull(scan.find(file.path())).modified() > moment.toEpochMilli();
  }

  @Override
  public Snapshot forCopy(Snapshot snapshot) {
    LogScan scan = latestScan();
    return snapshot.projecting(file -> scan.projection(file.path(), Purpose.COPY));
  }

  @Override
  public List<String> outputRefusals(Snapshot snapshot) {
    LogScan scan = latestScan();
    if (scan.readingRefusals().isEmpty()) {
      // Each throws if its file cannot be copied exactly.
      Parallel.map(
          snapshot.files(),
          threads,
          file -> scan.projection(file.path(), Purpose.COPY).apply(footer(file)).schema());
    }
    return scan.readingRefusals();
  }

  /** Replaced files stay until VACUUM, whatever {@code retain} says. */
  @Override
  public Transaction begin(Predicate<Column> withBounds, Duration retain) {
    // Checked first so that a refused table is not even locked.
    Refusals.throwIfAny(Refusals.ofProtocol(version));
    Refusals.throwIfAny(home.refusals());
    Run run = Run.start(log, version);
    try {
      Transaction transaction = new DeltaTransaction(log, run, scanLog(log.latest(), withBounds));
      Refusals.throwIfAny(transaction.snapshot().refusals());
      return transaction;
    } catch (RuntimeException e) {
      run.close();
      throw Failures.explain("start a run on " + location(), e);
    }
  }

  @Override
  public Undone undo() {
    try {
      return new Undo(log).run();
    } catch (RuntimeException e) {
      throw Failures.explain("undo the last run on " + location(), e);
    }
  }

  @Override
  public void close() {
    home.io().close();
  }
}
