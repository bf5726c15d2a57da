/** The planner module. */
@NullMarked
package dev.inlay.planner;

import org.jspecify.annotations.NullMarked;
