package dev.inlay.rewriter.read;

import dev.inlay.table.DataFile;
import dev.inlay.table.ParquetSchema;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;

/**
 * A row group in a file that the caller has opened and will close. Readers seek before every read,
 * so they can share it.
 */
public record OpenRowGroup(
    DataFile file, SeekableInputStream stream, ParquetSchema schema, RowGroup rowGroup) {}
