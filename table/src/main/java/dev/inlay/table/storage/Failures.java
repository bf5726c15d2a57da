package dev.inlay.table.storage;

import dev.inlay.table.InlayException;
import java.util.Objects;

/** Turns the libraries' exceptions into messages for the user. */
public final class Failures {
  private Failures() {}

  /** Names the first cause. The action completes "Cannot ...". */
  public static InlayException explain(String action, Exception failure) {
    return failure instanceof InlayException explained
        ? explained
        : InlayException.failed(
            "Cannot "
                + action
                + ": "
                + reason(failure)
                + ". Check that the files are whole, that you may use them and that the disk has room, then run again.",
            failure);
  }

  public static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String message = Objects.toString(cause.getMessage(), "").lines().findFirst().orElse("");
    // These exceptions carry only a path, or nothing, and say the rest by their name.
    boolean bare = cause instanceof java.nio.file.FileSystemException || message.isEmpty();
    return bare ? (cause.getClass().getSimpleName() + " " + message).strip() : message;
  }
}
