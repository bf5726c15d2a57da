package dev.inlay.table.delta;

/**
 * The end of the log, as far as the next commit has to continue it.
 *
 * @param timestamp the in-commit timestamp, or 0
 * @param lastRowId the highest row id that was handed out, or -1
 */
record Tip(long version, long timestamp, long lastRowId) {
  Tip after(Commit next) {
    return new Tip(version + 1, next.timestamp(), Math.max(lastRowId, next.lastRowId()));
  }
}
