/**
 * From SQL text to filters. {@link dev.inlay.stats.workload.sql.Lexer} splits and tokenizes it,
 * {@link dev.inlay.stats.workload.sql.Shape} lifts the literals out so that JSqlParser sees each
 * form of statement once, and {@link dev.inlay.stats.workload.sql.Binder} follows the filters down
 * to the table.
 */
@NullMarked
package dev.inlay.stats.workload.sql;

import org.jspecify.annotations.NullMarked;
