package dev.inlay.spark.job;

/**
 * Where a file lies, without the credentials that reach it.
 *
 * @param store the driver's number for its storage on S3, or {@link #LOCAL}
 */
record Place(String location, int store) {
  static final int LOCAL = -1;

  boolean isLocal() {
    return store == LOCAL;
  }
}
