/**
 * Judges the whole product from outside, with other people's readers and writers. Tests tagged
 * {@code slow} run under {@code -Pslow}. The system property {@code pyiceberg} names an interpreter
 * with pyarrow and pyiceberg, and {@code parquet.testing} the Apache Parquet project's sample
 * files; tests that need one are skipped without it.
 */
@NullMarked
package dev.inlay.cli.endtoend;

import org.jspecify.annotations.NullMarked;
