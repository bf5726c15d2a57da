package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Launch.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.DeltaWriter;
import dev.inlay.cli.Folders;
import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Kills a real process, through strace, at each step by which it changes a Delta table. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class DeltaKillIT {
  @TempDir Path folder;

  @Test
  void everyRowIsThereOnceAndTheNextRunFinishes() throws Exception {
    Path root = folder.toRealPath();
    Path log = root.resolve("strace.log");
    DeltaWriter table = new DeltaWriter(root.resolve("t"), DeltaWriter.SCATTERED).define();
    table.append(1000, Folders.SCATTERED).append(1000, Folders.SCATTERED);
    table.delete(table.files().get(0), 1);
    String rows = table.fingerprint();
    long version = table.version();
    Path original = Trees.copy(table.root, root.resolve("original"));
    List<Object> words =
        List.of(
            "--table",
            table.root,
            "--columns",
            "a,b",
            "--target-file-size",
            "12kB",
            "--threads",
            1);
    launch(SystemCall.tracing(log), words).exits(0);
    List<SystemCall> steps =
        SystemCall.below(table.root, log).values().stream()
            .flatMap(List::stream)
            .filter(
                call -> call.name().matches("(write|fsync|mkdir|link|unlink|rename|ftruncate).*"))
            .filter(call -> call.path() != null || call.name().equals("fsync"))
            .toList();

    Set<Boolean> committed = new HashSet<>();
    for (SystemCall step : steps) {
      Trees.empty(table.root);
      Trees.copy(original, table.root);
      if (launch(step.injecting("signal=KILL", false, log), words).exitCode() == 137) {
        committed.add(table.version() > version);
      }
      assertThat(table.fingerprint()).as("after a kill at %s", step).isEqualTo(rows);

      Ran.run(words.toArray()).exits(0);

      assertThat(table.version()).as("one commit after %s", step).isEqualTo(version + 1);
      assertThat(table.fingerprint()).as("after the run that follows %s", step).isEqualTo(rows);
      assertThat(table.strays()).as("left after %s", step).isEmpty();
      assertThat(Folders.entries(table.root))
          .noneMatch(name -> name.matches(".*(draft|probe|next)"));
    }
    assertThat(committed).as("kills before and after the commit").hasSize(2);
  }

  private Ran launch(List<Object> before, List<Object> words) throws Exception {
    return new Launch(
            folder, Stream.of(before, List.of(LAUNCHER), words).flatMap(List::stream).toArray())
        .with("INLAY_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
        .run();
  }
}
