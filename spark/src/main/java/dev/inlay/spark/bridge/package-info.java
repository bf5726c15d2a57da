/**
 * All that the two halves of the Spark jar know of each other. Both class loaders share these
 * types, so they name no others but the JDK's.
 */
@NullMarked
package dev.inlay.spark.bridge;

import org.jspecify.annotations.NullMarked;
