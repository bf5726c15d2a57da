package dev.inlay.table.iceberg;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.InlayException;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run's replacements of data files, each batch as one {@code replace} snapshot. */
final class IcebergTransaction implements Transaction {
  private final Home home;
  private final Run run;
  private final ManifestScan planned;
  private final LocationProvider locations;
  private final FileIO io;
  private final int threads;

  /** Files that a commit may refer to, which only the clean-up may delete. */
  private final Set<String> offered = ConcurrentHashMap.newKeySet();

  /** A replacement in Iceberg's terms. */
  private record Swap(
      Replacement replacement,
      List<org.apache.iceberg.DataFile> removed,
      List<org.apache.iceberg.DataFile> added) {}

  IcebergTransaction(Home home, Run run, ManifestScan planned, int threads) {
    this.home = home;
    this.run = run;
    this.planned = planned;
    this.locations = run.operations().locationProvider();
    this.io = run.operations().io();
    this.threads = threads;
  }

  @Override
  public Snapshot snapshot() {
    return planned.snapshot();
  }

  @Override
  public NewFile create(String partition, String name) {
    String location = planned.partition(partition).newLocation(locations, name);
    if (io.newInputFile(location).exists()) {
      throw new IllegalArgumentException("The name is in use: " + location);
    }
    run.willCreate(location);
    ParquetFile file = new ParquetFile(io, location);
    return new NewFile(location, file, file);
  }

  @Override
  public void discard(NewFile file) {
    if (!offered.contains(file.path())) {
      try {
        io.deleteFile(file.path());
      } catch (RuntimeException e) {
        throw Failures.explain("delete " + file.path(), e);
      }
      run.settled(file.path());
    }
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    try {
      FileMetrics metrics = new FileMetrics(planned.metadata());
      List<Swap> swaps =
          replacements.stream().map(replacement -> check(replacement, metrics, keys)).toList();
      List<String> outputs =
          swaps.stream().flatMap(swap -> swap.added.stream()).map(file -> file.location()).toList();
      home.makeDurable(outputs);
      offered.addAll(outputs);
      return commit(new ArrayList<>(swaps));
    } catch (RuntimeException e) {
      throw Failures.explain("commit to " + home.location(), e);
    }
  }

  /** Commits what it can. Iceberg retries a lost race a few times; a busy table needs more. */
  private List<Lost> commit(List<Swap> swaps) {
    List<Lost> lost = new ArrayList<>();
    long patience =
        planned
            .metadata()
            .propertyAsLong(
                TableProperties.COMMIT_TOTAL_RETRY_TIME_MS,
                TableProperties.COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT);
    Instant deadline = Instant.now().plusMillis(patience);
    var validated = planned.metadata().currentSnapshot();
    while (!swaps.isEmpty()) {
      try {
        commit(swaps, validated.snapshotId());
        break;
      } catch (CommitFailedException e) {
        if (Instant.now().isAfter(deadline)) {
          swaps.forEach(
              swap -> lost.add(new Lost(swap.replacement, "other writers kept committing first")));
          break;
        }
      } catch (ValidationException e) {
        // Iceberg does not say whose inputs changed, and gives up when history has expired.
        var head = run.operations().refresh().currentSnapshot();
        List<Lost> touched = removeTouched(swaps, head);
        if (touched.isEmpty() && head.snapshotId() == validated.snapshotId()) {
          throw e;
        }
        lost.addAll(touched);
        validated = head;
      }
    }
    return lost;
  }

  private void commit(List<Swap> swaps, long validatedSnapshot) {
    RewriteFiles rewrite = run.table().newRewrite().validateFromSnapshot(validatedSnapshot);
    for (Swap swap : swaps) {
      swap.removed.forEach(rewrite::deleteFile);
      swap.added.forEach(rewrite::addFile);
    }
    run.commit(rewrite);
    swaps.forEach(swap -> swap.added.forEach(file -> run.settled(file.location())));
  }

  /** Drops the swaps with an input that is gone from the snapshot, or has deletes in it. */
  private List<Lost> removeTouched(List<Swap> swaps, org.apache.iceberg.@Nullable Snapshot head) {
    Map<String, String> changes = new HashMap<>();
    swaps.forEach(
        swap ->
            swap.removed.forEach(
                file -> changes.put(file.location(), "another writer removed or replaced ")));
    if (head != null) {
      try (var tasks = run.table().newScan().useSnapshot(head.snapshotId()).planFiles()) {
        for (FileScanTask task : tasks) {
          changes.computeIfPresent(
              task.file().location(),
              (file, change) ->
                  task.deletes().isEmpty() ? null : "another writer deleted or updated rows of ");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    List<Lost> lost = new ArrayList<>();
    for (Iterator<Swap> rest = swaps.iterator(); rest.hasNext(); ) {
      Replacement replacement = rest.next().replacement;
      for (DataFile input : replacement.inputs()) {
        if (changes.containsKey(input.path())) {
          lost.add(new Lost(replacement, changes.get(input.path()) + input.path()));
          rest.remove();
          break;
        }
      }
    }
    return lost;
  }

  private Swap check(Replacement replacement, FileMetrics metrics, List<Column> keys) {
    Partition partition = planned.partition(replacement.partition());
    if (replacement.inputs().isEmpty()
        || !replacement.inputs().stream()
            .allMatch(input -> input.partition().equals(replacement.partition()))) {
      throw notCommitted(
          "A replacement does not have its inputs in partition " + replacement.partition());
    }
    long read = replacement.inputs().stream().mapToLong(DataFile::rows).sum();
    long written = replacement.outputs().stream().mapToLong(WrittenFile::rows).sum();
    if (read != written) {
      throw notCommitted(
          "The files that replace "
              + replacement.inputs().get(0).path()
              + " and its group hold "
              + written
              + " rows instead of "
              + read);
    }
    List<org.apache.iceberg.DataFile> added = new ArrayList<>();
    for (WrittenFile output : replacement.outputs()) {
      var stored = io.newInputFile(output.file().path());
      if (!stored.exists() || stored.getLength() != output.bytes()) {
        throw notCommitted("The new file " + stored.location() + " is missing or has changed size");
      }
      added.add(
          DataFiles.builder(partition.spec())
              .withPartition(partition.tuple())
              .withPath(stored.location())
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(output.bytes())
              .withMetrics(metrics.of(output, keys))
              .withSplitOffsets(output.rowGroupOffsets())
              .build());
    }
    return new Swap(replacement, replacement.inputs().stream().map(planned::entry).toList(), added);
  }

  private static InlayException notCommitted(String finding) {
    return InlayException.failed(
        finding + ". This commit was not made and the table is whole. Run again.");
  }

  @Override
  public void finish() {
    if (run.hasCommitted() && !run.isOutcomeUnknown()) {
      try {
        ManifestLayout.tidy(run, threads);
      } catch (CommitFailedException | ValidationException e) {
        LoggerFactory.getLogger(IcebergTransaction.class)
            .warn(
                "The manifests stay as they are, since other writers kept changing them: {}",
                Failures.reason(e));
      } catch (RuntimeException e) {
        throw Failures.explain(
            "merge the manifests of " + home.location() + ", though its new files are committed",
            e);
      }
    }
  }

  /** Goes around the run's operations, which are for commits that make a snapshot. */
  @Override
  public void rememberLayout(String text) {
    try {
      new BaseTable(home.operations(), home.location())
          .updateProperties()
          .set(IcebergTable.LAYOUT_PROPERTY, text)
          .commit();
    } catch (RuntimeException e) {
      throw Failures.explain("set a property of " + home.location(), e);
    }
  }

  @Override
  public void close() {
    run.close();
  }
}
