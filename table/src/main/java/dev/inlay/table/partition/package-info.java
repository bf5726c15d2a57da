/**
 * A partitioning to apply, whatever the format. {@link dev.inlay.table.partition.PartitionSpecs}
 * reads one, and a {@link dev.inlay.table.partition.PartitionTarget} says what it can take.
 */
@NullMarked
package dev.inlay.table.partition;

import org.jspecify.annotations.NullMarked;
