/**
 * Iceberg tables. Start at {@link dev.inlay.table.iceberg.IcebergTable}. Only {@code LocalHome},
 * {@code PathOperations}, {@code MetadataFolder}, {@code LocalFileIO} and {@code LocalJournal} know
 * that a table lies on a local disk.
 */
@NullMarked
package dev.inlay.table.iceberg;

import org.jspecify.annotations.NullMarked;
