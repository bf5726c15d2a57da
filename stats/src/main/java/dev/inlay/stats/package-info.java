/** The stats module. */
@NullMarked
package dev.inlay.stats;

import org.jspecify.annotations.NullMarked;
