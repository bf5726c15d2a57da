package dev.inlay.table.iceberg;

import dev.inlay.table.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Comparators;

/**
 * Merges manifests to the target size so that each covers its own range of partitions, and a query
 * opens few. Manifests that are large enough and overlap no other stay as they are.
 */
final class ManifestLayout {
  /** Sizes are estimates, and a manifest that overflows is split without regard to partitions. */
  private static final double FILL = 0.8;

  /** Fewer manifests than this cost a query too little to be worth a snapshot of their own. */
  static final int WORTH_A_SNAPSHOT = 4;

  private final TableMetadata metadata;
  private final PartitionSpec spec;
  private final Comparator<StructLike> order;
  private final long targetBytes;

  /** A manifest and its number of live files in each partition. */
  private record Contents(ManifestFile manifest, NavigableMap<StructLike, Integer> files) {
    StructLike first() {
      return files.firstKey();
    }

    StructLike last() {
      return files.lastKey();
    }
  }

  private ManifestLayout(TableMetadata metadata, PartitionSpec spec) {
    this.spec = spec;
    this.metadata = metadata;
    this.order = Comparators.forType(spec.partitionType());
    this.targetBytes =
        metadata.propertyAsLong(
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
  }

  /**
   * Iceberg rewrites the manifests of the main branch only.
   *
   * @param least how many manifests must overlap or be one too many
   */
  static void tidy(Run run, int least, int threads) {
    TableMetadata metadata = run.operations().refresh();
    if (metadata.currentSnapshot() != null && run.branch().equals(Branch.MAIN)) {
      for (PartitionSpec spec : metadata.specs()) {
        if (!Refusals.isLost(spec)) {
          new ManifestLayout(metadata, spec).commit(run, least, threads);
        }
      }
    }
  }

  private void commit(Run run, int least, int threads) {
    FileIO io = run.operations().io();
    List<ManifestFile> manifests =
        metadata.currentSnapshot().dataManifests(io).stream()
            .filter(manifest -> manifest.partitionSpecId() == spec.specId())
            .toList();
    if (manifests.size() < least) {
      return;
    }
    List<Contents> live =
        Parallel.map(manifests, threads, manifest -> read(io, manifest)).stream()
            .filter(contents -> !contents.files.isEmpty())
            .sorted(
                Comparator.comparing(Contents::first, order).thenComparing(Contents::last, order))
            .toList();
    Set<ManifestFile> overlapping = overlapping(live);
    Set<ManifestFile> loose = new HashSet<>(manifests);
    NavigableSet<StructLike> keptStarts = new TreeSet<>(order);
    NavigableMap<StructLike, Integer> looseFiles = new TreeMap<>(order);
    for (Contents contents : live) {
      if (contents.manifest.length() >= targetBytes / 2
          && !overlapping.contains(contents.manifest)) {
        loose.remove(contents.manifest);
        keptStarts.add(contents.first());
      } else {
        contents.files.forEach(
            (partition, files) -> looseFiles.merge(partition, files, Integer::sum));
      }
    }
    NavigableSet<StructLike> starts = starts(looseFiles, keptStarts, live);
    if (overlapping.size() >= least || loose.size() - starts.size() >= least) {
      Map<StructLike, Integer> numbers = new TreeMap<>(order);
      starts.forEach(start -> numbers.put(start, numbers.size()));
      run.commit(
          run.table()
              .rewriteManifests()
              .rewriteIf(loose::contains)
              .clusterBy(file -> numbers.get(starts.floor(file.partition()))),
          0);
    }
  }

  private Contents read(FileIO io, ManifestFile manifest) {
    NavigableMap<StructLike, Integer> files = new TreeMap<>(order);
    Manifests.read(
        io,
        metadata,
        manifest,
        List.of("file_path", "partition"),
        file -> files.merge(file.partition(), 1, Integer::sum));
    return new Contents(manifest, files);
  }

  /** Two manifests may share the partition at which they meet. */
  private Set<ManifestFile> overlapping(List<Contents> sorted) {
    Set<ManifestFile> overlapping = new HashSet<>();
    Contents furthest = null;
    for (Contents next : sorted) {
      if (furthest != null && order.compare(next.first(), furthest.last()) < 0) {
        overlapping.add(furthest.manifest);
        overlapping.add(next.manifest);
      }
      if (furthest == null || order.compare(next.last(), furthest.last()) > 0) {
        furthest = next;
      }
    }
    return overlapping;
  }

  /** The first partition of each new manifest. None reaches across a manifest that stays. */
  private NavigableSet<StructLike> starts(
      NavigableMap<StructLike, Integer> files,
      NavigableSet<StructLike> keptStarts,
      List<Contents> live) {
    NavigableSet<StructLike> starts = new TreeSet<>(order);
    double capacity = filesPerManifest(live);
    long filled = 0;
    StructLike previous = null;
    for (var entry : files.entrySet()) {
      StructLike partition = entry.getKey();
      if (previous == null
          || filled + entry.getValue() > capacity
          || !keptStarts.subSet(previous, partition).isEmpty()) {
        starts.add(partition);
        filled = 0;
      }
      filled += entry.getValue();
      previous = partition;
    }
    return starts;
  }

  /** Judged by the largest manifest, since small ones are mostly header and compress badly. */
  private double filesPerManifest(List<Contents> live) {
    Contents largest =
        live.stream()
            .max(Comparator.comparingLong(contents -> contents.manifest.length()))
            .orElse(null);
    if (largest == null) {
      return 1;
    }
    long entries =
        largest.files.values().stream().mapToLong(files -> files).sum()
            + Objects.requireNonNullElse(largest.manifest.deletedFilesCount(), 0);
    long header = emptyManifestBytes();
    return Math.max(targetBytes - header, targetBytes / 2)
        * FILL
        * entries
        / Math.max(1, largest.manifest.length() - header);
  }

  private long emptyManifestBytes() {
    try {
      var writer =
          ManifestFiles.write(
              metadata.formatVersion(), spec, new InMemoryOutputFile("empty.avro"), null);
      writer.close();
      return writer.length();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
