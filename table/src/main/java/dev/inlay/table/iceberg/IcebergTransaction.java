package dev.inlay.table.iceberg;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Tidying;
import dev.inlay.table.Transaction;
import dev.inlay.table.Transaction.Lost;
import dev.inlay.table.Transaction.NewFile;
import dev.inlay.table.Transaction.Replacement;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.partition.NewPartition;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.ParquetFile;
import dev.inlay.table.storage.Replacements;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.GuardedRewrite;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.TableMetadata;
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
  private final Snapshot snapshot;
  private @Nullable Tidying tidying;
  private final LocationProvider locations;
  private final FileIO io;
  private final int threads;

  /** Files that a commit may refer to, which only the clean-up may delete. */
  private final Set<String> offered = ConcurrentHashMap.newKeySet();

  /** The new files that belong to another partitioning than their inputs. */
  private final Map<String, NewPartition> moved = new ConcurrentHashMap<>();

  private @Nullable PartitionSpec evolved;

  /** A replacement in Iceberg's terms. */
  private record Swap(
      Replacement replacement,
      List<org.apache.iceberg.DataFile> removed,
      List<org.apache.iceberg.DataFile> added) {}

  IcebergTransaction(Home home, Run run, ManifestScan planned, int threads) {
    this.home = home;
    this.run = run;
    this.planned = planned;
    this.snapshot = planned.withRows(planned.metadata().formatVersion() >= 3, threads);
    this.locations = run.operations().locationProvider();
    this.io = run.operations().io();
    this.threads = threads;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public NewFile create(String partition, String name) {
    return create(planned.partition(partition), name);
  }

  @Override
  public NewFile create(String partition, NewPartition target, String name) {
    NewFile file =
        create(
            SpecEvolution.partition(
                SpecEvolution.preview(planned.metadata(), io, target.fields()), target),
            name);
    moved.put(file.path(), target);
    return file;
  }

  private NewFile create(Partition partition, String name) {
    // The mark keeps a data folder outside the table's root from being taken for a plain folder.
    String marked = name.startsWith("inlay-") ? name.replace(".parquet", ".iceberg.parquet") : name;
    String location = partition.newLocation(locations, marked);
    ParquetFile file = ParquetFile.fresh(io, location);
    run.willCreate(location);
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
      if (!moved.isEmpty()
          && evolved == null
          && SpecEvolution.hasUpserts(run.operations().refresh(), io)) {
        return replacements.stream()
            .map(lost -> new Lost(lost, "another writer began to delete by equality"))
            .toList();
      }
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
    var validated = planned.head();
    while (!swaps.isEmpty()) {
      try {
        commit(swaps, requireNonNull(validated));
        break;
      } catch (CommitFailedException e) {
        if (Instant.now().isAfter(deadline)) {
          swaps.forEach(
              swap -> lost.add(new Lost(swap.replacement, "other writers kept committing first")));
          break;
        }
      } catch (ValidationException e) {
        // Iceberg does not say whose inputs changed, and gives up when history has expired.
        var metadata = run.operations().refresh();
        var head = run.branch().head(metadata);
        List<Lost> touched = removeTouched(swaps, metadata);
        if (touched.isEmpty()
            && (Objects.equals(head, validated) || Instant.now().isAfter(deadline))) {
          throw e;
        }
        lost.addAll(touched);
        validated = head;
      }
    }
    return lost;
  }

  private void commit(List<Swap> swaps, org.apache.iceberg.Snapshot validated) {
    Conflicts conflicts = new Conflicts(io, planned, evolved != null);
    RewriteFiles rewrite =
        new GuardedRewrite(
                run.operations(), (base, parent) -> conflicts.checkSince(validated, base, parent))
            .validateFromSnapshot(validated.snapshotId())
            .dataSequenceNumber(requireNonNull(planned.head()).sequenceNumber());
    if (evolved != null) {
      SpecEvolution.mark(rewrite, planned.metadata(), evolved);
    }
    for (Swap swap : swaps) {
      swap.removed.forEach(rewrite::deleteFile);
      swap.added.forEach(rewrite::addFile);
    }
    run.commit(rewrite, inputs(swaps).stream().mapToLong(input -> input.deleted().count()).sum());
    swaps.forEach(swap -> swap.added.forEach(file -> run.settled(file.location())));
  }

  private static List<DataFile> inputs(List<Swap> swaps) {
    return swaps.stream().flatMap(swap -> swap.replacement.inputs().stream()).toList();
  }

  /** Drops the swaps with an input that another writer has changed. */
  private List<Lost> removeTouched(List<Swap> swaps, TableMetadata metadata) {
    Map<String, String> changes =
        new Conflicts(io, planned, evolved != null).find(metadata, inputs(swaps));
    List<Lost> lost = new ArrayList<>();
    for (Iterator<Swap> rest = swaps.iterator(); rest.hasNext(); ) {
      Replacement replacement = rest.next().replacement;
      for (DataFile input : replacement.inputs()) {
        if (changes.containsKey(input.path())) {
          lost.add(new Lost(replacement, changes.get(input.path())));
          rest.remove();
          break;
        }
      }
    }
    return lost;
  }

  private Swap check(Replacement replacement, FileMetrics metrics, List<Column> keys) {
    boolean moves =
        replacement.outputs().stream().allMatch(output -> moved.containsKey(output.file().path()));
    if (replacement.inputs().isEmpty()
        || !(moves
            || replacement.inputs().stream()
                .allMatch(input -> input.partition().equals(replacement.partition())))) {
      throw Replacements.notCommitted(
          "A replacement does not have its inputs in partition " + replacement.partition());
    }
    Replacements.check(replacement, io);
    List<org.apache.iceberg.DataFile> added = new ArrayList<>();
    for (WrittenFile output : replacement.outputs()) {
      NewPartition target = moved.get(output.file().path());
      Partition partition =
          target == null
              ? planned.partition(replacement.partition())
              : SpecEvolution.partition(evolve(target), target);
      added.add(
          DataFiles.builder(partition.spec())
              .withPartition(partition.tuple())
              .withPath(output.file().path())
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(output.bytes())
              .withMetrics(metrics.of(output, keys))
              .withSplitOffsets(output.rowGroupOffsets())
              .build());
    }
    return new Swap(
        replacement,
        replacement.inputs().stream().map(input -> planned.entry(input.path())).toList(),
        added);
  }

  /** The spec changes no sooner than files are ready for it. */
  private PartitionSpec evolve(NewPartition target) {
    if (evolved == null) {
      evolved = SpecEvolution.apply(home.operations(), target.fields());
    }
    return evolved;
  }

  @Override
  public void finish() {
    if (!run.isOutcomeUnknown() && run.hasCommitted()) {
      tidy(1);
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
  public void tidy() {
    tidy(ManifestLayout.WORTH_A_SNAPSHOT);
  }

  private void tidy(int leastManifests) {
    try {
      if (planned.hasDeletes()) {
        unlessOvertaken(() -> DeadDeletes.drop(run, planned.deletes().positions()));
      }
      unlessOvertaken(() -> ManifestLayout.tidy(run, leastManifests, threads));
      List<ManifestFile> before = manifests(planned.head());
      List<ManifestFile> after = manifests(run.branch().head(run.operations().current()));
      tidying =
          new Tidying(
              before.size(),
              after.size(),
              deleteFiles(before),
              deleteFiles(after),
              run.hasCommitted());
    } catch (RuntimeException e) {
      throw Failures.explain(
          "tidy the manifests of " + home.location() + ", though any new files are committed", e);
    }
  }

  private static void unlessOvertaken(Runnable step) {
    try {
      step.run();
    } catch (CommitFailedException | ValidationException e) {
      LoggerFactory.getLogger(IcebergTransaction.class)
          .warn(
              "Some manifests stay as they are, since other writers kept changing them: {}",
              Failures.reason(e));
    }
  }

  private List<ManifestFile> manifests(org.apache.iceberg.@Nullable Snapshot head) {
    return head == null ? List.of() : head.allManifests(io);
  }

  private static long deleteFiles(List<ManifestFile> manifests) {
    return manifests.stream()
        .filter(manifest -> manifest.content() == ManifestContent.DELETES)
        .mapToLong(Manifests::liveFiles)
        .sum();
  }

  @Override
  public @Nullable Tidying tidying() {
    return tidying;
  }

  @Override
  public void close() {
    run.close();
  }
}
