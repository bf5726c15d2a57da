package dev.inlay.table.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.Table;
import dev.inlay.table.storage.Failures;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a run back with a new commit that lists the files from before it again. */
final class Undo {
  private static final String UNDOES = "inlay.undoes";
  private static final int ATTEMPTS = 10;

  private final Log log;

  private record LastRun(String id, long versionBefore, long started) {}

  private record Listed(LogFile file, @Nullable String statistics) {}

  Undo(Log log) {
    this.log = log;
  }

  Table.Undone run() {
    Version latest = log.latest();
    Refusals.throwIfAny(log.home().refusals());
    // Looked for first, so that a table without a run is not even locked.
    lastRun(latest);
    try (Run run = Run.start(log, latest)) {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Table.Undone undone = attempt(run, log.latest());
        if (undone != null) {
          return undone;
        }
      }
    }
    throw InlayException.conflict(
        "Other writers kept changing " + log.home().root() + ". Run undo again.");
  }

  private Table.@Nullable Undone attempt(Run run, Version latest) {
    Refusals.throwIfAny(Refusals.ofProtocol(latest));
    LastRun last = lastRun(latest);
    long now = System.currentTimeMillis();
    if (now - last.started
        >= TableConfig.TOMBSTONE_RETENTION.fromMetadata(latest.snapshot().getMetadata())) {
      throw cannot(
          "it is older than delta.deletedFileRetentionDuration, so a VACUUM may be deleting its inputs");
    }

    Map<String, LogFile> removed = new LinkedHashMap<>();
    log.forEachFile(latest, (file, statistics) -> removed.put(file.path(), file));
    List<Listed> restored = new ArrayList<>();
    try {
      log.forEachFile(
          log.at(last.versionBefore),
          (file, statistics) -> {
            if (removed.remove(file.path()) == null) {
              restored.add(new Listed(file, statistics));
            }
          });
    } catch (InlayException e) {
      throw cannot("the version before it is unreadable (" + Failures.reason(e) + ")");
    }

    List<ObjectNode> actions = new ArrayList<>();
    removed.values().forEach(file -> actions.add(file.remove(now)));
    for (Listed input : restored) {
      DeletionVectorDescriptor vector = input.file.vector();
      checkExists(LogFile.location(log.home().root(), input.file.path()));
      checkExists(vector == null ? null : log.vectorLocation(vector));
      actions.add(input.file.add(statistics(input)));
    }
    Run.Change change = new Run.Change("UNDO OPTIMIZE", Map.of(), Map.of(UNDOES, last.id), actions);
    return run.commit(latest, log.tip(latest), change)
        ? new Table.Undone(last.id, removed.size(), restored.size())
        : null;
  }

  /** The protocol demands a row count beside a deletion vector, and Kernel may not show it. */
  private @Nullable String statistics(Listed input) {
    if (input.statistics != null || input.file.vector() == null) {
      return input.statistics;
    }
    String location = LogFile.location(log.home().root(), input.file.path());
    long rows = new FooterReader().read(location, log.home().file(location)).rows();
    return Commit.JSON.createObjectNode().put("numRecords", rows).toString();
  }

  private void checkExists(@Nullable String location) {
    if (location != null && !log.home().io().newInputFile(location).exists()) {
      throw cannot("its input " + location + " has been deleted");
    }
  }

  /** The newest run that is not undone yet, if only it and undone runs have committed since. */
  private LastRun lastRun(Version latest) {
    Set<String> undone = new HashSet<>();
    String last = null;
    long other = -1;
    for (long number = latest.number(); number >= 0; number--) {
      Commit commit = log.commit(number);
      if (commit == null) {
        break;
      }
      String run = commit.tag(Run.ID);
      String undoes = commit.tag(UNDOES);
      if (undoes != null) {
        undone.add(undoes);
      } else if (run == null || (last != null && !run.equals(last) && !undone.contains(run))) {
        other = number;
      } else if (!undone.contains(run)) {
        last = run;
        if (other >= 0) {
          throw cannot("another writer has committed since it began (version " + other + ")");
        } else if ("1".equals(commit.tag(Run.STEP))) {
          return new LastRun(run, number - 1, commit.info().path("timestamp").asLong());
        }
      }
    }
    throw last == null
        ? InlayException.refused(
            "The table's history holds no Inlay run, so there is nothing to undo.")
        : cannot("its first commit has been trimmed from the log");
  }

  private static InlayException cannot(String reason) {
    return InlayException.refused(
        "The last run cannot be undone: "
            + reason
            + ". The run changed no row; to change the layout, optimize with other keys.");
  }
}
