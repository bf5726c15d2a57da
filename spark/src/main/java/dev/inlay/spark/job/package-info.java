/**
 * The half of the Spark jar that runs in Inlay's own class loader and sees nothing of Spark. Start
 * at {@link dev.inlay.spark.job.ClusterRewriter} for the driver, and at {@link
 * dev.inlay.spark.job.ExecutorTasks}.
 */
@NullMarked
package dev.inlay.spark.job;

import org.jspecify.annotations.NullMarked;
