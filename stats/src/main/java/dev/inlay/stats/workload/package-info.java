/**
 * Users' queries as filters on one table. {@code QueryLog} reads them, and binds them to a table's
 * columns as a {@link dev.inlay.stats.workload.Workload}.
 */
@NullMarked
package dev.inlay.stats.workload;

import org.jspecify.annotations.NullMarked;
