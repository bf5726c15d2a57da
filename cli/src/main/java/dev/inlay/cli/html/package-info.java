/**
 * Draws results as one page of HTML and SVG, without scripts. Start at {@link
 * dev.inlay.cli.html.HtmlReport}.
 */
@NullMarked
package dev.inlay.cli.html;

import org.jspecify.annotations.NullMarked;
