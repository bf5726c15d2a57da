/**
 * Encodes columns and writes Parquet files. Start at {@link dev.inlay.rewriter.write.ChunkEncoder},
 * then {@link dev.inlay.rewriter.write.ParquetOutput}.
 */
@NullMarked
package dev.inlay.rewriter.write;

import org.jspecify.annotations.NullMarked;
