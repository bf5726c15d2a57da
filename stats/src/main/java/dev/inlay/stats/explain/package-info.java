/**
 * What a query reads after each stage of pushdown. Start at {@link
 * dev.inlay.stats.explain.Explainer}.
 */
@NullMarked
package dev.inlay.stats.explain;

import org.jspecify.annotations.NullMarked;
