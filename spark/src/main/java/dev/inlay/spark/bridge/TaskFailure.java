package dev.inlay.spark.bridge;

/**
 * A failure as Spark may log it: without credentials, and without a cause that could quote them or
 * that Spark could not load.
 */
public final class TaskFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String kind;

  /** The kind names one of Inlay's, or is empty if the message is not written for the user. */
  public TaskFailure(String kind, String message) {
    super(message);
    this.kind = kind;
  }

  public String kind() {
    return kind;
  }
}
