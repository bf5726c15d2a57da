/** The zorder module. */
@NullMarked
package dev.inlay.zorder;

import org.jspecify.annotations.NullMarked;
