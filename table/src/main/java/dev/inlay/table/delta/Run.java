package dev.inlay.table.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlay.table.InlayException;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.Journal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** One run's hold on a table: the lock, its files, and the marks on its commits. */
final class Run implements AutoCloseable {
  static final String ID = "inlay.run-id";

  /** Counts a run's commits from 1, so that undo can tell whether it sees them all. */
  static final String STEP = "inlay.step";

  private final String id = UUID.randomUUID().toString();
  private final Log log;
  private final Journal journal;
  private final long firstVersion;
  private final Set<String> unsettled = ConcurrentHashMap.newKeySet();
  private int commits;
  private volatile boolean outcomeUnknown;
  private boolean closed;

  /** Actions that change no row, and what the table's history says of them. */
  record Change(
      String operation,
      Map<String, String> parameters,
      Map<String, String> tags,
      List<ObjectNode> actions) {}

  private Run(Log log, Journal journal, long firstVersion) {
    this.log = log;
    this.journal = journal;
    this.firstVersion = firstVersion;
  }

  /** Takes the lock and deletes what a dead run left. */
  static Run start(Log log, Version version) {
    Journal journal = log.home().claim(version.tableId());
    try {
      Leftovers.delete(log, journal.abandoned().locations());
      journal.start(Set.of());
      return new Run(log, journal, version.number());
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  /** Takes a path as the log will spell it. */
  void willCreate(String path) {
    String line = Leftovers.line(firstVersion, path);
    journal.add(line);
    unsettled.add(line);
  }

  /** Spares the clean-up a search for a file that is known to be committed or gone. */
  void settled(String path) {
    unsettled.remove(Leftovers.line(firstVersion, path));
  }

  /**
   * Commits the version after the tip, or returns false if another writer has it.
   *
   * @param rules the table's protocol and properties at the tip
   * @throws InlayException OUTCOME_UNKNOWN if the commit may have happened
   */
  boolean commit(Version rules, Tip tip, Change change) {
    String transaction = UUID.randomUUID().toString();
    StringBuilder lines = new StringBuilder().append(info(rules, tip, change, transaction));
    change.actions.forEach(action -> lines.append('\n').append(action));
    byte[] content = lines.append('\n').toString().getBytes(StandardCharsets.UTF_8);
    String location = log.commitLocation(tip.version() + 1);
    boolean ours;
    try {
      ours =
          log.home().createIfAbsent(location, content)
              || isOurs(
                  tip.version() + 1, transaction, new IOException("another write is under way"));
    } catch (IOException e) {
      ours = isOurs(tip.version() + 1, transaction, e);
    }
    commits += ours ? 1 : 0;
    return ours;
  }

  /** A request may have been applied though its answer was lost, or collide with its own retry. */
  private boolean isOurs(long version, String transaction, IOException doubt) {
    try {
      Commit found = log.commit(version);
      if (found != null) {
        return found.info().path("txnId").asText().equals(transaction);
      }
    } catch (InlayException e) {
      doubt.addSuppressed(e);
    }
    outcomeUnknown = true;
    throw new InlayException(
        InlayException.Kind.OUTCOME_UNKNOWN,
        "Cannot tell whether "
            + log.commitLocation(version)
            + " was committed: "
            + Failures.reason(doubt)
            + ". The table has all its rows either way, and nothing was deleted. Run again.",
        doubt);
  }

  private ObjectNode info(Version rules, Tip tip, Change change, String transaction) {
    long now = System.currentTimeMillis();
    ObjectNode action = Commit.JSON.createObjectNode();
    ObjectNode info = action.putObject("commitInfo");
    if (rules.hasCommitTimestamps()) {
      now = Math.max(now, tip.timestamp() + 1);
      info.put("inCommitTimestamp", now);
    }
    info.put("timestamp", now)
        .put("operation", change.operation)
        .put("readVersion", firstVersion)
        .put("isolationLevel", "SnapshotIsolation")
        .put("isBlindAppend", false)
        .put("engineInfo", "Inlay")
        .put("txnId", transaction);
    change.parameters.forEach(info.putObject("operationParameters")::put);
    info.putObject("operationMetrics")
        .put("numAddedFiles", count(change, "add"))
        .put("numRemovedFiles", count(change, "remove"));
    ObjectNode tags = info.putObject("tags").put(ID, id).put(STEP, Integer.toString(commits + 1));
    change.tags.forEach(tags::put);
    if (!rules.rowTrackingColumns().isEmpty()) {
      tags.put("delta.rowTracking.preserved", "true");
    }
    return action;
  }

  private static String count(Change change, String kind) {
    return Long.toString(change.actions.stream().filter(action -> action.has(kind)).count());
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (journal) {
      if (!outcomeUnknown && Leftovers.delete(log, unsettled)) {
        journal.clear();
      }
    }
  }
}
