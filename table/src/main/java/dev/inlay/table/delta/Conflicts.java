package dev.inlay.table.delta;

import dev.inlay.table.DataFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows what other writers commit after the planned version, and what that rules out. */
final class Conflicts {
  private final Log log;
  private final LogScan planned;
  private final Map<String, Long> changedFiles = new HashMap<>();
  private @Nullable String changedTable;
  private Version rules;
  private Tip tip;

  Conflicts(Log log, LogScan planned) {
    this.log = log;
    this.planned = planned;
    this.rules = planned.version();
    this.tip = new Tip(rules.number(), 0, -1);
  }

  /** The protocol and properties at the {@link #tip}. */
  Version rules() {
    return rules;
  }

  Tip tip() {
    return tip;
  }

  /** Lists the log, since a free version may also be one that was trimmed away. */
  void refresh() {
    Version latest = log.latest();
    if (latest.number() < tip.version()) {
      changedTable = "another writer replaced the table";
    }
    while (changedTable == null && tip.version() < latest.number()) {
      if (next() == null) {
        changedTable = "the log was trimmed beyond the planned version";
      }
    }
    adopt(latest);
  }

  /** Reads on after a lost race, quickly enough to win a later one. */
  void catchUp() {
    boolean redefined = false;
    for (Commit commit = next(); commit != null; commit = next()) {
      redefined |= commit.redefines();
    }
    if (redefined) {
      adopt(log.at(tip.version()));
    }
  }

  private @Nullable Commit next() {
    Commit commit = log.commit(tip.version() + 1);
    if (commit != null) {
      tip = tip.after(commit);
      for (String file : commit.files()) {
        if (planned.find(file) != null) {
          changedFiles.putIfAbsent(file, tip.version());
        }
      }
    }
    return commit;
  }

  private void adopt(Version version) {
    rules = version;
    tip = log.tip(version);
    changedTable = changedTable != null ? changedTable : planned.version().changeIn(version);
  }

  /** Why these files may not be replaced any more; null if they may. */
  @Nullable String find(List<DataFile> inputs) {
    if (changedTable != null) {
      return changedTable;
    }
    for (DataFile input : inputs) {
      Long version = changedFiles.get(input.path());
      if (version != null) {
        return "another writer changed or removed " + input.path() + " in version " + version;
      }
    }
    return null;
  }
}
