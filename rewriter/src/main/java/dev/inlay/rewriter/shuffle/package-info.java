/**
 * Holds routed rows, in memory or on disk, until their row group is written. Start at {@link
 * dev.inlay.rewriter.shuffle.Spool}.
 */
@NullMarked
package dev.inlay.rewriter.shuffle;

import org.jspecify.annotations.NullMarked;
