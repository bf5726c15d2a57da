package dev.inlay.rewriter.write;

import dev.inlay.table.ParquetSchema;
import java.util.List;
import java.util.Map;

/**
 * What all output files of a group have in common. There is one column for each leaf of the schema.
 */
public record FileFormat(
    ParquetSchema schema,
    List<ColumnFormat> columns,
    Map<String, String> keyValues,
    String createdBy) {}
