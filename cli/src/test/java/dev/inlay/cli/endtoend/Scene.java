package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Launch.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Folders;
import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import dev.inlay.cli.endtoend.TestTable.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A table and a temporary directory that can be set back, and the calls that a run makes there. */
final class Scene {
  private final boolean spills;
  private final Path root;
  private final Path original;
  private final Path work;
  private final Path temp;
  private final Path log;
  private final TestTable table;
  private final String rows;
  private final List<Object> words = new ArrayList<>();
  private final Map<String, List<SystemCall>> calls;
  private final long tableBytes;

  Scene(Path folder, Kind kind, boolean spills) throws Exception {
    root = Files.createDirectories(folder).toRealPath();
    work = root.resolve("work");
    log = root.resolve("strace.log");
    temp = Files.createDirectories(work.resolve("temp"));
    table =
        new TestTable(kind, work.resolve("table"))
            .create(spills ? 24_000 : 6_000, spills ? 2_000 : 0);
    rows = table.fingerprint();
    tableBytes = Trees.files(work).stream().mapToLong(file -> file.toFile().length()).sum();
    original = Trees.copy(work, root.resolve("original"));
    this.spills = spills;
    words.addAll(table.optimize());
    words.addAll(List.of("--temp-dir", temp));

    launch(SystemCall.tracing(log)).exits(0);
    assertThat(log().contains(".spill")).as("the run spills").isEqualTo(spills);
    calls = SystemCall.below(work, log);
  }

  Path work() {
    return work;
  }

  long tableBytes() {
    return tableBytes;
  }

  void reset() throws IOException {
    Trees.empty(work);
    Trees.copy(original, work);
  }

  /** Each kind of call is as likely as any other, or the few that commit would seldom be drawn. */
  SystemCall draw(Random random, String kinds) {
    List<String> names = calls.keySet().stream().filter(name -> name.matches(kinds)).toList();
    List<SystemCall> moments = calls.get(names.get(random.nextInt(names.size())));
    return moments.get(random.nextInt(moments.size()));
  }

  Ran launchWith(String fault, SystemCall moment, boolean fromHereOn) throws Exception {
    return launch(moment.injecting(fault, fromHereOn, log));
  }

  Ran launch(List<Object> before) throws Exception {
    List<Object> command = new ArrayList<>(before);
    command.add(LAUNCHER);
    command.addAll(words);
    if (spills) {
      command.addAll(List.of("--memory", "320MB"));
    }
    return new Launch(root, command.toArray())
        .with("TMPDIR", temp)
        .with("INLAY_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
        .run();
  }

  String log() throws IOException {
    return Files.readString(log);
  }

  void assertEachRowOnce() throws Exception {
    assertThat(table.fingerprint()).as("count and hash of the rows").isEqualTo(rows);
  }

  boolean isRewritten() throws IOException {
    return table.liveFiles().stream().noneMatch(TestTable::isOriginal);
  }

  void assertNextRunFinishes() throws Exception {
    Ran.run(words.toArray()).exits(0);
    assertThat(isRewritten()).as("rewritten by the next run").isTrue();
    assertEachRowOnce();
    assertThat(table.strays()).as("stray files").isEmpty();
    assertThat(table.hasStaleHint()).as("stale version hint").isFalse();
    assertThat(Folders.entries(temp)).as("temporary files").isEmpty();

    Ran last =
        Ran.run(Stream.concat(words.stream(), Stream.of("--retain", "0")).toArray()).exits(0);
    assertThat(last.json().get("status").asText()).isEqualTo("nothing-to-do");
    Path sibling = Trees.sibling(table.path());
    if (Files.exists(sibling)) {
      assertThat(Folders.entries(sibling)).as("kept with --retain 0").containsExactly("layout");
    }
    assertEachRowOnce();
  }
}
