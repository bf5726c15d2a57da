package dev.inlay.stats.workload.sql;

/** Why a statement or a predicate cannot be used. The message holds no literal. */
public final class NotUnderstood extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotUnderstood(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
