/** Times Inlay beside DuckDB and Spark on generated tables. Start at {@link Main}. */
@NullMarked
package dev.inlay.bench;

import org.jspecify.annotations.NullMarked;
