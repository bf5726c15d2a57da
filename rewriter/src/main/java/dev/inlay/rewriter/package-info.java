/** The rewriter module. */
@NullMarked
package dev.inlay.rewriter;

import org.jspecify.annotations.NullMarked;
