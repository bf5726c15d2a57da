/**
 * Runs Inlay from Java. Start at {@link dev.inlay.api.Optimize}. Only this package and {@link
 * dev.inlay.table.InlayException} are meant for other programs.
 */
@NullMarked
package dev.inlay.api;

import org.jspecify.annotations.NullMarked;
