/**
 * The half of the Spark jar that Spark loads. It moves bytes and runs tasks, and sees none of
 * Inlay's libraries. Start at {@link dev.inlay.spark.SparkMain}.
 */
@NullMarked
package dev.inlay.spark;

import org.jspecify.annotations.NullMarked;
