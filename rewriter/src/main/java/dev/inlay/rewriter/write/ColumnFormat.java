package dev.inlay.rewriter.write;

import dev.inlay.rewriter.column.Physical;
import dev.inlay.table.ChunkSettings;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * How one leaf is written.
 *
 * @param level null to let Inlay choose
 * @param deltaEncodings those that the table's readers know, besides the plain and dictionary
 *     encodings
 */
public record ColumnFormat(
    Physical physical,
    CompressionCodec codec,
    @Nullable Integer level,
    boolean bloomFilter,
    Set<Encoding> deltaEncodings,
    ChunkSettings chunks) {}
