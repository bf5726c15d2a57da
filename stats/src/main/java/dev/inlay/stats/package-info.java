/** What min/max statistics say about a table. Start at {@link dev.inlay.stats.TableScan}. */
@NullMarked
package dev.inlay.stats;

import org.jspecify.annotations.NullMarked;
