package dev.inlay.table.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The finished exchanges of earlier runs, with the files they replaced. */
final class History {
  /** A number orders runs, since the clock may be set back. The time is for people. */
  private static final Pattern RUN = Pattern.compile("\\d{9}-\\d{8}T\\d{6}Z");

  private static final String SUMMARIES = "summaries";

  /** One finished exchange. */
  record Exchange(Workspace work, Journal journal) {}

  private final StateDirectory state;

  History(StateDirectory state) {
    this.state = state;
  }

  /** Oldest first. */
  List<String> runs() throws IOException {
    return Disk.names(state.history()).stream().filter(RUN.asMatchPredicate()).toList();
  }

  String nextRun() throws IOException {
    List<String> runs = runs();
    int last = runs.isEmpty() ? 0 : Integer.parseInt(runs.get(runs.size() - 1), 0, 9, 10);
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
    return Integer.toString(1_000_000_001 + last).substring(1) + "-" + time;
  }

  Path summaries(String run) {
    return state.history().resolve(run).resolve(SUMMARIES);
  }

  private List<Workspace> workspaces(String run) throws IOException {
    Path directory = state.history().resolve(run);
    return Disk.names(directory).stream()
        .filter(name -> !name.equals(SUMMARIES))
        .map(name -> new Workspace(directory.resolve(name)))
        .toList();
  }

  List<Exchange> exchanges(String run) throws IOException {
    List<Exchange> exchanges = new ArrayList<>();
    for (Workspace work : workspaces(run)) {
      Journal journal = Journal.read(work.journal());
      if (journal != null) {
        exchanges.add(new Exchange(work, journal));
      }
    }
    return exchanges;
  }

  /** Takes over the workspace of an exchange that stands. */
  void record(Workspace work, Journal journal) throws IOException {
    Path run = state.history().resolve(journal.run());
    if (journal.undoes().isEmpty()) {
      Disk.rename(work.path(), Files.createDirectories(run).resolve(work.path().getFileName()));
      return;
    }
    for (String undone : journal.undoes()) {
      state.discard(run.resolve(undone));
    }
    state.discard(work.path());
  }

  /** Forgets the runs that have no exchange, or none left, and puts their summaries back. */
  void dropEmptyRuns() throws IOException {
    for (String run : runs()) {
      if (workspaces(run).isEmpty()) {
        Summaries.restore(summaries(run), state.root());
        state.discard(state.history().resolve(run));
      }
    }
  }

  /** Deletes the files replaced by runs whose last commit is at least {@code retain} ago. */
  void expire(Duration retain) throws IOException {
    for (String run : runs()) {
      if (isOlder(run, retain)) {
        for (Exchange exchange : exchanges(run)) {
          expire(exchange);
        }
      }
    }
    dropEmptyRuns();
  }

  /** A journal that cannot be read does not say what may go, so its run stays. */
  private boolean isOlder(String run, Duration retain) {
    long now = System.currentTimeMillis();
    try {
      for (Workspace work : workspaces(run)) {
        Journal journal = Journal.read(work.journal());
        if (journal != null && Duration.ofMillis(now - journal.time()).compareTo(retain) < 0) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Only what the journal lists goes. A file that changed since holds rows that no output has. */
  private void expire(Exchange exchange) throws IOException {
    Path replaced = exchange.work.replaced();
    for (Map.Entry<String, Entry> input : exchange.journal.outgoing().entrySet()) {
      Path file = replaced.resolve(input.getKey());
      if (input.getValue().sameContent(Entry.of(file))) {
        Files.delete(file);
      }
    }
    if (!Disk.deleteIfEmpty(replaced)) {
      Path aside = Files.createDirectories(state.setAside());
      Disk.rename(replaced, Files.createTempDirectory(aside, exchange.journal.run() + "-"));
    }
    state.discard(exchange.work.path());
  }
}
