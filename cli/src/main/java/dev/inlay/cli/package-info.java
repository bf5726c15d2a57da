/** The command line. Start at {@link dev.inlay.cli.Main}. */
@NullMarked
package dev.inlay.cli;

import org.jspecify.annotations.NullMarked;
