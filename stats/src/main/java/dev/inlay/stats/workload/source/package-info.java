/**
 * The files that hold queries, each turned into SQL. Start at {@link
 * dev.inlay.stats.workload.source.Sources}.
 */
@NullMarked
package dev.inlay.stats.workload.source;

import org.jspecify.annotations.NullMarked;
