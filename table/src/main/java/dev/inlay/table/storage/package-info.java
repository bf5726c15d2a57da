/**
 * Files on a local disk or on S3, for the formats that keep a log: {@link
 * dev.inlay.table.storage.StorageIO} reaches them, and a {@link dev.inlay.table.storage.Journal}
 * names those that a run creates.
 */
@NullMarked
package dev.inlay.table.storage;

import org.jspecify.annotations.NullMarked;
