/**
 * Opens a table, lists its live files with their bounds, and commits a replacement. Start at {@link
 * dev.inlay.table.Table}.
 */
@NullMarked
package dev.inlay.table;

import org.jspecify.annotations.NullMarked;
