package dev.inlay.rewriter.read;

import dev.inlay.table.DataFile;
import dev.inlay.table.Projection;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.SeekableInputStream;

/**
 * A row group in a file that the caller has opened and will close. Readers seek before every read,
 * so they can share it.
 *
 * @param firstRow the position of its first row in the file
 */
public record OpenRowGroup(
    DataFile file,
    SeekableInputStream stream,
    Projection projection,
    RowGroup rowGroup,
    long firstRow) {}
