package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Physical;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** How one leaf is written. A null level is the codec's default. */
public record ColumnFormat(
    Physical physical, CompressionCodec codec, @Nullable Integer level, boolean bloomFilter) {}
