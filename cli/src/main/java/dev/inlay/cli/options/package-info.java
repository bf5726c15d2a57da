/** What users may type, and what it means. Start at {@link dev.inlay.cli.options.Arguments}. */
@NullMarked
package dev.inlay.cli.options;

import org.jspecify.annotations.NullMarked;
