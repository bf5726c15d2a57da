/** What commands print, as text and as JSON. Start at {@link dev.inlay.cli.report.Report}. */
@NullMarked
package dev.inlay.cli.report;

import org.jspecify.annotations.NullMarked;
