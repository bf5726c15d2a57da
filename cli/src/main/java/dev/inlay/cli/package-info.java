/** The cli module. */
@NullMarked
package dev.inlay.cli;

import org.jspecify.annotations.NullMarked;
