/**
 * Chooses which files to rewrite and forecasts the result. Changes nothing. Start at {@link
 * dev.inlay.planner.Planner}.
 */
@NullMarked
package dev.inlay.planner;

import org.jspecify.annotations.NullMarked;
