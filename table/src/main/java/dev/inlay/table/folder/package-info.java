/**
 * Folders of Parquet files, flat or Hive-partitioned. Start at {@link
 * dev.inlay.table.folder.FolderTable}; {@link dev.inlay.table.folder.NewFolder} writes a new one. A
 * commit reads in the order {@code FolderTransaction}, {@code Swap}, {@code Settlement}, {@code
 * Drain}.
 */
@NullMarked
package dev.inlay.table.folder;

import org.jspecify.annotations.NullMarked;
