/**
 * Makes start-up fast, as the last step of the build. Start at {@link
 * dev.inlay.cli.startup.ClassArchive}.
 */
@NullMarked
package dev.inlay.cli.startup;

import org.jspecify.annotations.NullMarked;
