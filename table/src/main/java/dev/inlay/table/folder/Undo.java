package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.InlayException;
import dev.inlay.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Takes back the last run that changed a folder, with a new exchange for each directory. */
final class Undo {
  private final Run run;
  private final Path root;
  private final String id;
  private final Map<String, Swap.Change> changes = new TreeMap<>();

  private Undo(Run run, String id) {
    this.run = run;
    this.root = run.state().root();
    this.id = id;
  }

  static Table.Undone last(Run run, Path folder) throws IOException {
    Path root = run.state().root();
    List<String> runs = new ArrayList<>(run.history().runs());
    Collections.reverse(runs);
    for (String id : runs) {
      List<History.Exchange> exchanges = run.history().exchanges(id);
      long inside =
          exchanges.stream()
              .filter(exchange -> root.resolve(exchange.journal().directory()).startsWith(folder))
              .count();
      if (inside == 0) {
        continue;
      }
      Undo undo = new Undo(run, id);
      if (inside < exchanges.size()) {
        throw undo.refused("it changed more than " + folder + ". Name " + root + " as the table");
      }
      // All is checked first, so that a refusal changes nothing.
      for (History.Exchange exchange : exchanges) {
        undo.plan(exchange);
      }
      return undo.apply();
    }
    throw nothingToUndo(folder);
  }

  static InlayException nothingToUndo(Path folder) {
    return InlayException.refused(
        "There is no run to undo on "
            + folder
            + ": none has changed it within the --retain period.");
  }

  private void plan(History.Exchange exchange) throws IOException {
    Journal journal = exchange.journal();
    Path live = root.resolve(journal.directory());
    Swap.Change change =
        changes.computeIfAbsent(
            journal.directory(),
            key -> new Swap.Change(id, key, new TreeMap<>(), new TreeMap<>(), new ArrayList<>()));
    change.undoes().add(exchange.work().path().getFileName().toString());
    for (Map.Entry<String, Entry> output : journal.incoming().entrySet()) {
      Path file = live.resolve(output.getKey());
      Entry found = Entry.of(file);
      if (found == null || !output.getValue().sameContent(found)) {
        throw refused("its file " + file + " has been changed or removed since");
      }
      change.outgoing().put(output.getKey(), found);
    }
    for (Map.Entry<String, Entry> input : journal.outgoing().entrySet()) {
      String name = input.getKey();
      Path file = exchange.work().replaced().resolve(name);
      boolean whole = input.getValue().sameContent(Entry.of(file));
      boolean free = Entry.of(live.resolve(name)) == null;
      if (whole && free) {
        change.incoming().put(name, file);
      } else if (!FileNames.isDisposable(name)) {
        throw refused(
            whole
                ? "a newer file has taken the name " + live.resolve(name) + ". Rename that file"
                : "the replaced file " + file + " has been changed or removed");
      }
    }
  }

  private Table.Undone apply() throws IOException {
    Map<String, String> lost = new ConcurrentHashMap<>();
    run.forEach(
        changes.keySet(),
        directory -> {
          String reason = run.swap(requireNonNull(changes.get(directory)));
          if (reason != null) {
            lost.put(directory, reason);
          }
        });
    if (!lost.isEmpty()) {
      throw InlayException.conflict(
          "Run "
              + id
              + " was undone in "
              + (changes.size() - lost.size())
              + " of "
              + changes.size()
              + " directories; undo again for the rest. "
              + Collections.min(lost.values()));
    }
    return new Table.Undone(
        id,
        count(change -> change.outgoing().keySet()),
        count(change -> change.incoming().keySet()));
  }

  private int count(Function<Swap.Change, Set<String>> files) {
    return (int)
        changes.values().stream()
            .flatMap(change -> files.apply(change).stream())
            .filter(name -> !FileNames.isDisposable(name))
            .count();
  }

  private InlayException refused(String reason) {
    return InlayException.refused("Cannot undo run " + id + ": " + reason + ".");
  }
}
