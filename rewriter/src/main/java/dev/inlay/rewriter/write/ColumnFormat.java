package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Physical;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * How one leaf is written.
 *
 * @param level null to let Inlay choose
 * @param deltaEncodings whether the table's readers know more than the plain and dictionary
 *     encodings
 */
public record ColumnFormat(
    Physical physical,
    CompressionCodec codec,
    @Nullable Integer level,
    boolean bloomFilter,
    boolean deltaEncodings) {}
