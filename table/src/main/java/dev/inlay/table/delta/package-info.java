/**
 * Delta Lake tables; start at {@link dev.inlay.table.delta.DeltaTable}. Delta Kernel replays the
 * log, and commits are written here.
 */
@NullMarked
package dev.inlay.table.delta;

import org.jspecify.annotations.NullMarked;
