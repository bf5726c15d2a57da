package dev.inlay.table.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FooterKeys;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import dev.inlay.table.storage.Failures;
import dev.inlay.table.storage.ParquetFile;
import dev.inlay.table.storage.Replacements;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** One run's replacements of data files, each batch as one commit that changes no row. */
final class DeltaTransaction implements Transaction {
  /** Each lost attempt is another writer's commit, so only a very busy table takes them all. */
  private static final int ATTEMPTS = 1000;

  private final Home home;
  private final Run run;
  private final LogScan planned;
  private final Snapshot snapshot;
  private final Conflicts conflicts;

  /** A file of each partition, whose folder and partition values the new ones take. */
  private final Map<String, LogFile> models = new HashMap<>();

  /** The log's spelling of each new file that no commit may refer to yet. */
  private final Map<String, String> drafts = new ConcurrentHashMap<>();

  private record Added(LogFile file, long rows, String statistics) {}

  private record Swap(Replacement replacement, List<Added> added) {}

  DeltaTransaction(Log log, Run run, LogScan planned) {
    this.home = log.home();
    this.run = run;
    this.planned = planned;
    this.snapshot = planned.snapshot(true);
    this.conflicts = new Conflicts(log, planned);
    snapshot.files().forEach(file -> models.putIfAbsent(file.partition(), listed(file)));
  }

  private LogFile listed(DataFile file) {
    return requireNonNull(planned.find(file.path()), "not a file of the table");
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  /** The folder keeps its writer's spelling, which that writer's later removes will repeat. */
  @Override
  public NewFile create(String partition, String name) {
    String folder = partition.isEmpty() ? "" : requireNonNull(models.get(partition)).folder();
    String path = folder + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    String location = LogFile.location(home.root(), path);
    if (home.io().newInputFile(location).exists()) {
      throw new IllegalArgumentException("The name is in use: " + location);
    }
    run.willCreate(path);
    drafts.put(location, path);
    ParquetFile file = home.file(location);
    return new NewFile(location, file, file);
  }

  @Override
  public void discard(NewFile file) {
    String path = drafts.remove(file.path());
    if (path != null) {
      try {
        home.io().deleteFile(file.path());
      } catch (RuntimeException e) {
        throw Failures.explain("delete " + file.path(), e);
      }
      run.settled(path);
    }
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    try {
      List<Swap> swaps = new ArrayList<>();
      replacements.forEach(replacement -> swaps.add(describe(replacement, keys)));
      List<String> outputs =
          replacements.stream()
              .flatMap(replacement -> replacement.outputs().stream())
              .map(output -> output.file().path())
              .toList();
      home.makeDurable(outputs);
      outputs.forEach(drafts::remove);
      return commitWhatIsLeft(swaps, keys);
    } catch (RuntimeException e) {
      throw Failures.explain("commit to " + home.root(), e);
    }
  }

  private List<Lost> commitWhatIsLeft(List<Swap> swaps, List<Column> keys) {
    List<Lost> lost = new ArrayList<>();
    conflicts.refresh();
    for (int attempt = 0; ; attempt++) {
      for (Iterator<Swap> rest = swaps.iterator(); rest.hasNext(); ) {
        Replacement replacement = rest.next().replacement;
        String reason =
            attempt < ATTEMPTS
                ? conflicts.find(replacement.inputs())
                : "other writers kept committing first";
        if (reason != null) {
          lost.add(new Lost(replacement, reason));
          rest.remove();
        }
      }
      if (swaps.isEmpty() || run.commit(conflicts.rules(), conflicts.tip(), change(swaps, keys))) {
        swaps.forEach(swap -> swap.added.forEach(added -> run.settled(added.file.path())));
        return lost;
      }
      conflicts.catchUp();
    }
  }

  private Swap describe(Replacement replacement, List<Column> keys) {
    Replacements.check(replacement, home.io());
    BooleanSupplier legacyCalendar =
        () ->
            FooterKeys.hasLegacyDates(
                planned.footer(replacement.inputs().get(0).path()).keyValues());
    List<Added> added = new ArrayList<>();
    for (WrittenFile output : replacement.outputs()) {
      added.add(
          new Added(
              new LogFile(
                  requireNonNull(drafts.get(output.file().path()), "not a new file of this run"),
                  requireNonNull(models.get(replacement.partition())).partitionValues(),
                  output.bytes(),
                  System.currentTimeMillis(),
                  null,
                  null,
                  null,
                  Map.of()),
              output.rows(),
              planned.writer().of(output, keys, legacyCalendar)));
    }
    return new Swap(replacement, added);
  }

  /** Made for each attempt, since fresh row ids follow the tip's. */
  private Run.Change change(List<Swap> swaps, List<Column> keys) {
    Tip tip = conflicts.tip();
    boolean assignsRowIds = conflicts.rules().assignsRowIds();
    long now = System.currentTimeMillis();
    long lastRowId = tip.lastRowId();
    List<ObjectNode> actions = new ArrayList<>();
    for (Swap swap : swaps) {
      swap.replacement.inputs().forEach(input -> actions.add(listed(input).remove(now)));
      for (Added added : swap.added) {
        LogFile file =
            assignsRowIds ? added.file.withRowIds(lastRowId + 1, tip.version() + 1) : added.file;
        actions.add(file.add(added.statistics));
        lastRowId += added.rows;
      }
    }
    if (assignsRowIds) {
      ObjectNode action = Commit.JSON.createObjectNode();
      action
          .putObject("domainMetadata")
          .put("domain", Commit.ROW_TRACKING)
          .put("configuration", action.objectNode().put(Commit.LAST_ROW_ID, lastRowId).toString())
          .put("removed", false);
      actions.add(action);
    }
    ArrayNode names = Commit.JSON.createArrayNode();
    keys.forEach(key -> names.add(key.name()));
    return new Run.Change("OPTIMIZE", Map.of("zOrderBy", names.toString()), Map.of(), actions);
  }

  @Override
  public void finish() {}

  /** Not a table property, since new metadata would fail every write that is under way. */
  @Override
  public void rememberLayout(String text) {
    String location = home.root() + DeltaTable.LAYOUT;
    try {
      home.writeText(location, text);
    } catch (IOException e) {
      throw Failures.explain("write " + location, e);
    }
  }

  @Override
  public void close() {
    run.close();
  }
}
