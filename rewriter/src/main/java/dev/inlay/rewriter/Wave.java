package dev.inlay.rewriter;

import dev.inlay.rewriter.write.FileFormat;

/**
 * The output files, from {@code fromFile} up to {@code toFile}, that one reading of a group's
 * inputs fills.
 */
record Wave(RewriteTask task, FileFormat format, int fromFile, int toFile) {
  int fromBucket() {
    return fromFile * task.layout().shape().rowGroupsPerFile();
  }

  int toBucket() {
    return toFile * task.layout().shape().rowGroupsPerFile();
  }
}
