/**
 * Moves rows: reads columns, routes them, and writes Parquet. Start at {@link
 * dev.inlay.rewriter.Rewriter}.
 */
@NullMarked
package dev.inlay.rewriter;

import org.jspecify.annotations.NullMarked;
