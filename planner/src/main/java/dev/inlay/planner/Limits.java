package dev.inlay.planner;

import org.jspecify.annotations.Nullable;

/**
 * What the machine and the table allow a plan.
 *
 * @param rowGroupBytes the size to give row groups in a file, or null for the default
 * @param rowGroupWeight the most that one row group may take in memory
 * @param groupBytes the most input that is laid out and committed together
 * @param memoryBytes the heap that samples come out of
 */
public record Limits(
    int threads,
    @Nullable Long rowGroupBytes,
    long rowGroupWeight,
    long groupBytes,
    long memoryBytes) {
  /** Bounds the work that one conflict or crash can cost. */
  public static final long GROUP_BYTES = 100_000_000_000L;
}
