package dev.inlay.cli.job;

import dev.inlay.table.Output;
import dev.inlay.zorder.Strategy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of one run.
 *
 * @param columns empty to have the keys found as {@link Intent} says
 * @param strategy null for that of those keys, else Z-order
 * @param targetFileBytes null for that of the last run, else the table's own setting
 * @param output a new folder to write instead of changing the table, or null
 */
public record Request(
    List<String> columns,
    @Nullable QuerySource queries,
    @Nullable Strategy strategy,
    @Nullable Long targetFileBytes,
    boolean dryRun,
    boolean full,
    boolean verify,
    @Nullable Output output,
    Duration retain,
    Reach reach,
    @Nullable PartitionRequest partitionBy) {}
