package dev.inlay.table.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.table.DataFile;
import dev.inlay.table.FakeParquet;
import dev.inlay.table.FooterReader;
import dev.inlay.table.InlayException;
import dev.inlay.table.ParquetSchema;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Transaction;
import dev.inlay.table.WrittenFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.parquet.format.Type;

/** A table to test on. A row is a letter, and each file's footer lists its rows. */
final class Folder {
  static final Duration RETAIN = Duration.ofDays(3);

  private static final AtomicInteger NAMES = new AtomicInteger();

  /** Stands for kill -9: the code under test catches no such thing. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1;
  }

  interface Action {
    void run() throws IOException;
  }

  private record Cue(Step step, Action action) {}

  final Path root;
  final StateDirectory state;
  private final Deque<Cue> cues = new ArrayDeque<>();

  Folder(Path root) throws IOException {
    this.root = Files.createDirectories(root).toRealPath();
    this.state = StateDirectory.of(this.root);
  }

  static FakeParquet parquet(String rows) {
    byte[] min = FakeParquet.int64(rows.chars().min().orElse(0));
    byte[] max = FakeParquet.int64(rows.chars().max().orElse(0));
    return new FakeParquet(FakeParquet.leaf("id", Type.INT64))
        .group(rows.length(), FakeParquet.range(min, max))
        .with("letters", rows);
  }

  /** Publishes a file by a rename, as engines do. */
  Folder put(String name, String rows) throws IOException {
    Path file = root.resolve(name);
    Disk.rename(parquet(rows).write(file.resolveSibling(".draft")), file);
    return this;
  }

  Path text(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  void delete(String name) throws IOException {
    Disk.deleteTree(root.resolve(name));
  }

  /** Deletes a directory and writes it anew, as Spark's overwrite does. */
  void overwrite(String directory, String rows) throws IOException {
    delete(directory);
    put(Path.of(directory, "over-" + NAMES.incrementAndGet() + ".parquet").toString(), rows);
  }

  /** What a recursive glob reads, sorted. */
  String rows() throws IOException {
    return rowsBelow(root);
  }

  static String rowsBelow(Path directory) throws IOException {
    StringBuilder rows = new StringBuilder();
    for (Map.Entry<String, Entry> entry : Entry.below(directory).entrySet()) {
      if (entry.getKey().endsWith(".parquet") && entry.getValue().bytes() > 0) {
        rows.append(
            FakeParquet.footerOf(directory.resolve(entry.getKey())).keyValues().get("letters"));
      }
    }
    return sorted(rows.toString());
  }

  static String sorted(String rows) {
    return rows.chars().sorted().mapToObj(Character::toString).collect(Collectors.joining());
  }

  /** Every entry, with each output's name cut to "new". */
  List<String> names() throws IOException {
    return Entry.below(root).keySet().stream()
        .map(name -> name.replaceAll("new-\\d+", "new"))
        .toList();
  }

  /** Runs the action when the step is next reached, after the cues before it. */
  synchronized Folder at(Step step, Action action) {
    cues.add(new Cue(step, action));
    return this;
  }

  Folder crashAt(Step step) {
    return at(
        step,
        () -> {
          throw new Crash();
        });
  }

  synchronized boolean allCuesRan() {
    return cues.isEmpty();
  }

  private synchronized void reached(Step step) {
    try {
      while (!cues.isEmpty() && cues.peek().step == step) {
        cues.remove().action.run();
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  FolderTable table() {
    return new FolderTable(root, 2, new Pace(Duration.ZERO, this::reached));
  }

  Snapshot scan() {
    return table().scan(column -> true);
  }

  Transaction begin() {
    return table().begin(column -> true, RETAIN);
  }

  /** A run that finds nothing to do. */
  void recover() {
    begin().close();
  }

  /** Rewrites all files but those named "keep". */
  List<Transaction.Lost> optimize() throws IOException {
    try (Transaction transaction = begin()) {
      return transaction.commit(rewriteAll(transaction), List.of());
    }
  }

  /** Does not tidy up after the crash, as a dead process would not. */
  void optimizeUntilCrash() {
    assertThatThrownBy(this::optimize).isInstanceOf(Crash.class);
  }

  static List<Transaction.Replacement> rewriteAll(Transaction transaction) throws IOException {
    Map<String, List<DataFile>> partitions =
        transaction.snapshot().files().stream()
            .filter(file -> !file.name().startsWith("keep"))
            .collect(Collectors.groupingBy(DataFile::partition, TreeMap::new, Collectors.toList()));
    List<Transaction.Replacement> replacements = new ArrayList<>();
    for (List<DataFile> files : partitions.values()) {
      replacements.add(rewrite(transaction, files));
    }
    return replacements;
  }

  /** Sorts the rows into two files. */
  static Transaction.Replacement rewrite(Transaction transaction, List<DataFile> inputs)
      throws IOException {
    String rows =
        sorted(
            inputs.stream()
                .map(file -> FakeParquet.footerOf(Path.of(file.path())).keyValues().get("letters"))
                .collect(Collectors.joining()));
    String partition = inputs.get(0).partition();
    List<WrittenFile> outputs = new ArrayList<>();
    for (String half :
        List.of(rows.substring(0, rows.length() / 2), rows.substring(rows.length() / 2))) {
      String name = "new-" + ProcessHandle.current().pid() + NAMES.incrementAndGet() + ".parquet";
      Transaction.NewFile file = transaction.create(partition, name);
      byte[] bytes = parquet(half).bytes();
      try (OutputStream out = file.output().create(0)) {
        out.write(bytes);
      }
      ParquetSchema schema = new FooterReader().read(file.path(), file.input()).schema();
      outputs.add(new WrittenFile(file, bytes.length, half.length(), schema, List.of(), List.of()));
    }
    return new Transaction.Replacement(partition, inputs, outputs);
  }

  /** The outputs that are in the table. */
  List<Path> outputs() throws IOException {
    return Entry.below(root).keySet().stream()
        .filter(name -> name.contains("new-"))
        .map(root::resolve)
        .toList();
  }

  /** The directory that an exchange under way has taken out: where a writer's handle now leads. */
  Path slot() throws IOException {
    return new Workspace(state.work().resolve(Disk.names(state.work()).get(0))).slot();
  }

  /** Asserts that the sibling holds replaced files at most. */
  void assertTidy() throws IOException {
    assertThat(Disk.names(state.path())).isSubsetOf("replaced");
  }

  static InlayException assertFails(InlayException.Kind kind, String text, Action action) {
    InlayException e =
        org.junit.jupiter.api.Assertions.assertThrows(InlayException.class, action::run);
    assertThat(e).hasMessageContaining(text);
    assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind);
    return e;
  }
}
