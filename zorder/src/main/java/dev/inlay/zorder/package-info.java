/**
 * Turns a sample of the keys into a row order. Pure computation. Start at {@link
 * dev.inlay.zorder.Strategy}.
 */
@NullMarked
package dev.inlay.zorder;

import org.jspecify.annotations.NullMarked;
