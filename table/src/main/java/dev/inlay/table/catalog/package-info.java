/**
 * Finds a catalog's settings where pyiceberg does, and translates them for Iceberg's Java library.
 * Start at {@link dev.inlay.table.catalog.CatalogSettings}.
 */
@NullMarked
package dev.inlay.table.catalog;

import org.jspecify.annotations.NullMarked;
