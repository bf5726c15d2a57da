/** Decodes Parquet pages in bulk. Start at {@link dev.inlay.rewriter.read.ColumnReader}. */
@NullMarked
package dev.inlay.rewriter.read;

import org.jspecify.annotations.NullMarked;
