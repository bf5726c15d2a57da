package dev.inlay.table.folder;

import static java.util.Objects.requireNonNull;

import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Commits to a folder in place, with one exchange for each directory of a call. */
final class FolderTransaction implements Transaction {
  private final Run run;
  private final String id;
  private final Path folder;
  private final Snapshot snapshot;
  private final Duration retain;

  /** The scanned files that no replacement has claimed yet. */
  private final Map<Path, Status> unclaimed;

  /** Directories whose files this run has linked, which moves their change times. */
  private final Set<Path> linked = ConcurrentHashMap.newKeySet();

  private record Claim(Replacement replacement, Map<Path, Status> inputs) {}

  FolderTransaction(
      Run run, Path folder, Snapshot snapshot, Map<Path, Status> files, Duration retain)
      throws IOException {
    this.run = run;
    this.id = run.history().nextRun();
    this.folder = folder;
    this.snapshot = snapshot;
    this.unclaimed = files;
    this.retain = retain;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public NewFile create(String partition, String name) {
    run.probe().requireExchange();
    try {
      Path directory = run.state().scratch().resolve("new").resolve(partition);
      return LocalOutput.newFile(Files.createDirectories(directory), name);
    } catch (IOException e) {
      throw Disk.failure("create a file", e);
    }
  }

  @Override
  public void discard(NewFile file) {
    LocalOutput.delete(file);
  }

  @Override
  public List<Lost> commit(List<Replacement> replacements, List<Column> keys) {
    try {
      if (run.isUnsettled()) {
        throw new IllegalStateException("the outcome of an earlier commit is unknown");
      }
      Map<String, List<Claim>> byDirectory = new LinkedHashMap<>();
      for (Replacement replacement : replacements) {
        LocalOutput.check(replacement);
        Path directory = folder.resolve(replacement.partition());
        byDirectory
            .computeIfAbsent(root().relativize(directory).toString(), key -> new ArrayList<>())
            .add(claim(replacement, directory));
      }
      run.probe().requireExchange();
      prepareOutputs(byDirectory.values().stream().flatMap(List::stream).toList());
      Map<Replacement, String> reasons = Collections.synchronizedMap(new IdentityHashMap<>());
      run.forEach(
          byDirectory.keySet(),
          directory -> commit(directory, requireNonNull(byDirectory.get(directory)), reasons));
      if (retain.isZero()) {
        run.history().expire(retain);
      }
      return replacements.stream()
          .filter(reasons::containsKey)
          .map(lost -> new Lost(lost, requireNonNull(reasons.get(lost))))
          .toList();
    } catch (IOException e) {
      throw Disk.failure("commit to " + folder, e);
    }
  }

  @Override
  public void rememberLayout(String text) {
    try {
      run.state().writeLayout(text);
    } catch (IOException e) {
      throw Disk.failure("write to " + run.state().path(), e);
    }
  }

  private Path root() {
    return run.state().root();
  }

  private Claim claim(Replacement replacement, Path directory) {
    Map<Path, Status> inputs = new LinkedHashMap<>();
    for (DataFile input : replacement.inputs()) {
      Path path = Path.of(input.path());
      Status status = directory.equals(path.getParent()) ? unclaimed.remove(path) : null;
      if (status == null) {
        throw new IllegalArgumentException(
            path + " is not a file of this partition, or used twice");
      }
      inputs.put(path, status);
    }
    return new Claim(replacement, inputs);
  }

  private void prepareOutputs(List<Claim> claims) throws IOException {
    List<Path> outputs = new ArrayList<>();
    for (Claim claim : claims) {
      List<Path> files =
          claim.replacement.outputs().stream().map(file -> Path.of(file.file().path())).toList();
      Permissions.inherit(claim.inputs, files);
      outputs.addAll(files);
    }
    Disk.inParallel(outputs, Disk.SYNC_THREADS, Disk::sync);
  }

  /** A replacement whose inputs changed does not take the others of its directory with it. */
  private void commit(String directory, List<Claim> claims, Map<Replacement, String> reasons)
      throws IOException {
    List<Claim> valid = unchanged(claims, reasons);
    while (!valid.isEmpty()) {
      linked.add(root().resolve(directory));
      String reason = run.swap(change(directory, valid));
      if (reason == null) {
        return;
      }
      List<Claim> still = unchanged(valid, reasons);
      if (still.size() == valid.size()) {
        valid.forEach(claim -> reasons.put(claim.replacement, reason));
        return;
      }
      valid = still;
    }
  }

  private List<Claim> unchanged(List<Claim> claims, Map<Replacement, String> reasons)
      throws IOException {
    List<Claim> unchanged = new ArrayList<>();
    for (Claim claim : claims) {
      Path changed = changedInput(claim);
      if (changed == null) {
        unchanged.add(claim);
      } else {
        reasons.put(claim.replacement, Swap.changed(changed));
      }
    }
    return unchanged;
  }

  /**
   * The change time also shows a rewrite in place that kept the size and set the time back. It says
   * nothing about a file whose other links come and go.
   */
  private @Nullable Path changedInput(Claim claim) throws IOException {
    boolean timesMoved = false;
    for (Path at = folder.resolve(claim.replacement.partition()); at != null; at = at.getParent()) {
      timesMoved |= linked.contains(at);
    }
    for (Map.Entry<Path, Status> input : claim.inputs.entrySet()) {
      Status then = input.getValue();
      Status now = Status.of(input.getKey(), LinkOption.NOFOLLOW_LINKS);
      if (now == null
          || !now.entry().equals(then.entry())
          || (now.changed() != then.changed() && !timesMoved && then.links() == 1)) {
        return input.getKey();
      }
    }
    return null;
  }

  private Swap.Change change(String directory, List<Claim> claims) {
    Map<String, Entry> outgoing = new TreeMap<>();
    Map<String, Path> incoming = new TreeMap<>();
    for (Claim claim : claims) {
      claim.inputs.forEach((path, status) -> outgoing.put("" + path.getFileName(), status.entry()));
      String ending = FileNames.commonEnding(claim.replacement.inputs());
      for (WrittenFile output : claim.replacement.outputs()) {
        Path path = Path.of(output.file().path());
        if (incoming.put(FileNames.withEnding("" + path.getFileName(), ending), path) != null) {
          throw new IllegalArgumentException(path + " is used twice");
        }
      }
    }
    return new Swap.Change(id, directory, outgoing, incoming, List.of());
  }

  @Override
  public void finish() {}

  @Override
  public void close() {
    run.close();
  }
}
