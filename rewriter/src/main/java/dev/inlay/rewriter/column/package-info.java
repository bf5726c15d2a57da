/**
 * Columns in primitive arrays, and the codecs that reading and writing share. Start at {@link
 * dev.inlay.rewriter.column.Batch}.
 */
@NullMarked
package dev.inlay.rewriter.column;

import org.jspecify.annotations.NullMarked;
