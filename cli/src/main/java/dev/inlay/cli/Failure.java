package dev.inlay.cli;

import dev.inlay.cli.report.Json;
import dev.inlay.cli.report.Page;
import dev.inlay.cli.report.Report;
import dev.inlay.cli.report.Units;
import dev.inlay.table.InlayException;
import dev.inlay.table.Secrets;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Stream;

/** Why a command did not do its work, in words for the user. */
record Failure(String kind, int exitCode, String message) implements Report {
  /** Chains of causes can be circular. */
  private static final int CAUSES_SEARCHED = 20;

  Failure {
    message = Secrets.hide(message);
  }

  static Failure of(InlayException.Kind kind, String message) {
    return switch (kind) {
      case FAILED -> new Failure("failed", 1, message);
      case REFUSED -> new Failure("refused", 2, message);
      case CONFLICT -> new Failure("conflict", 3, message);
      case OUTCOME_UNKNOWN -> new Failure("outcome-unknown", 4, message);
    };
  }

  /**
   * An unknown outcome outranks whatever led to it, because it alone asks the user to look at the
   * table.
   */
  static Failure of(Throwable thrown, Stop stop) {
    if (thrown instanceof InlayException known
        && known.kind() == InlayException.Kind.OUTCOME_UNKNOWN) {
      return of(known.kind(), String.valueOf(known.getMessage()));
    } else if (stop.isRequested()) {
      return by(stop);
    } else if (causes(thrown).anyMatch(OutOfMemoryError.class::isInstance)) {
      return failed(
          "Out of memory, with a heap of "
              + Units.bytes(Runtime.getRuntime().maxMemory())
              + ". Every row is still in the table. Raise --memory or lower --threads, then run again.");
    } else if (isNativeLibraryMissing(thrown)) {
      return failed(
          "A native library could not be loaded from "
              + System.getProperty("java.io.tmpdir")
              + ". Set TMPDIR to a folder that is writable and not mounted noexec.");
    } else if (thrown instanceof InlayException known) {
      return of(known.kind(), String.valueOf(known.getMessage()));
    } else if (thrown instanceof UncheckedIOException) {
      return failed(
          "Reading or writing failed: " + thrown.getCause() + ". Every row is still in the table.");
    }
    return failed(
        "This is a bug in Inlay: "
            + thrown
            + ". Please report it, with what the same command prints under INLAY_DEBUG=1.");
  }

  static Failure by(Stop stop) {
    return new Failure(
        "stopped",
        stop.exitCode(),
        "Stopped by a signal. Every row is still in the table, and what was already committed stays. Run the command again to finish.");
  }

  private static Failure failed(String message) {
    return of(InlayException.Kind.FAILED, message);
  }

  /** The zstd library has no exception of its own for a folder that it cannot write to. */
  private static boolean isNativeLibraryMissing(Throwable thrown) {
    return causes(thrown)
        .anyMatch(
            cause ->
                cause instanceof UnsatisfiedLinkError
                    || (cause instanceof LinkageError
                        && cause.toString().contains("Cannot unpack")));
  }

  private static Stream<Throwable> causes(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(CAUSES_SEARCHED);
  }

  @Override
  public void writeText(Page page) {
    page.item(Page.Tone.BAD, "Error:", message);
  }

  @Override
  public void writeJson(Json json) {
    json.put("status", "error").put("kind", kind).put("exitCode", exitCode).put("message", message);
  }
}
