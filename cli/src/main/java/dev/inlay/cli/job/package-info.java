/**
 * The job that joins the modules: scan, plan, rewrite, commit. Start at {@link
 * dev.inlay.cli.job.OptimizeJob}.
 */
@NullMarked
package dev.inlay.cli.job;

import org.jspecify.annotations.NullMarked;
