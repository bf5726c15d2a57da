package dev.inlay.table;

import org.jspecify.annotations.Nullable;

/** An error whose message is written for the user: it names the cause and the remedy. */
public final class InlayException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the caller may conclude. */
  public enum Kind {
    /** Something broke; the table is whole. */
    FAILED,
    /** Wrong use, or a table that cannot be rewritten exactly. */
    REFUSED,
    /** Another process got in the way; safe to retry. */
    CONFLICT,
    /** The commit may or may not have happened, so nothing was deleted. */
    OUTCOME_UNKNOWN
  }

  private final Kind kind;

  public InlayException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static InlayException failed(String message) {
    return new InlayException(Kind.FAILED, message, null);
  }

  public static InlayException failed(String message, Throwable cause) {
    return new InlayException(Kind.FAILED, message, cause);
  }

  public static InlayException refused(String message) {
    return new InlayException(Kind.REFUSED, message, null);
  }

  public static InlayException conflict(String message) {
    return new InlayException(Kind.CONFLICT, message, null);
  }

  /**
   * Whether an error says that a disk is full or failing, as opposed to lacking a feature. Java
   * keeps only the system's text, so one in another language is not recognized.
   */
  public static boolean isDiskTrouble(String error) {
    return error.endsWith("Input/output error")
        || error.endsWith("No space left on device")
        || error.endsWith("quota exceeded");
  }

  /** A data file could not be read or decoded. */
  public static InlayException unreadable(String file, String reason, @Nullable Throwable cause) {
    return new InlayException(
        Kind.FAILED,
        "Cannot read "
            + file
            + ": "
            + reason
            + ". Restore the file or take it out of the table, then run again.",
        cause);
  }

  public Kind kind() {
    return kind;
  }
}
