package dev.inlay.cli.job;

import dev.inlay.planner.Group;
import dev.inlay.rewriter.Resources;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What carrying a plan out takes of the machine, by estimate.
 *
 * @param memoryBytes the peak of the whole process
 * @param tempDirectory null where a cluster's disks take its place
 * @param tempBytes the peak in the temporary directory; 0 if every group fits in memory
 * @param waves how often the largest group is read, which is more than once if the temporary disk
 *     is too small for it
 */
public record Needs(long memoryBytes, @Nullable Path tempDirectory, long tempBytes, int waves) {
  /**
   * The JVM's own code and data, thread stacks and the native codecs. The launcher keeps the same
   * back from the heap.
   */
  private static final long OUTSIDE_HEAP_BYTES = 190_000_000;

  /** A thread's buffers, and its share of the young generation. */
  private static final long THREAD_BYTES = 80_000_000;

  static Needs of(List<Group> groups, Machine machine) {
    Resources resources = machine.resources();
    long routed = groups.stream().mapToLong(Group::uncompressedBytes).max().orElse(0);
    long largest = groups.stream().mapToLong(Group::bytes).max().orElse(0);
    boolean spills = routed > resources.unspilledBytes();
    int waves = spills ? resources.waves(largest) : 1;
    long heap =
        spills
            ? machine.heapBytes()
            : Math.min(machine.heapBytes(), routed + THREAD_BYTES * machine.threads());
    return new Needs(
        OUTSIDE_HEAP_BYTES + heap,
        machine.tempDirectory(),
        spills ? Math.min(machine.tempBytes(), Resources.spillBytes(largest) / waves) : 0,
        waves);
  }
}
