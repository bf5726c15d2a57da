/**
 * Makes start-up fast, in the build or after the first start. Start at {@link
 * dev.inlay.cli.startup.ClassArchive}.
 */
@NullMarked
package dev.inlay.cli.startup;

import org.jspecify.annotations.NullMarked;
