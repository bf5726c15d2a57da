package dev.inlay.table.folder;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.OUTCOME_UNKNOWN;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The process dies at each step, and the next run recovers. */
class CrashTest {
  @TempDir Path parent;
  Folder folder;

  @BeforeEach
  void createTable() throws IOException {
    folder = new Folder(parent.resolve("t"));
    folder.put("a.parquet", "ad").put("b.parquet", "bc").put("keep.parquet", "k");
  }

  /** Optimizes a folder, and at the given step says so and waits to be killed. */
  static final class Victim {
    public static void main(String[] arguments) throws IOException {
      Folder folder = new Folder(Path.of(arguments[0]));
      folder.at(
          Step.valueOf(arguments[1]),
          () -> {
            System.out.print('!');
            System.out.flush();
            System.exit(System.in.read());
          });
      folder.optimize();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SUMMARIES_RETIRED", "EXCHANGED"})
  void theLockHoldsAcrossProcessesAndDiesWithItsOwner(Step step) throws Exception {
    folder.put("_metadata", "");
    Process victim =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName(),
                folder.root.toString(),
                step.name())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(victim.getInputStream().read()).isEqualTo('!');
      assertFails(CONFLICT, "Another Inlay run", folder::begin);
    } finally {
      victim.toHandle().destroyForcibly();
      victim.waitFor();
    }
    assertThat(folder.rows()).isEqualTo("abcdk");
    folder.recover();
    assertThat(folder.rows()).isEqualTo("abcdk");
    assertThat(folder.names().contains("_metadata")).isEqualTo(step != Step.EXCHANGED);
    folder.assertTidy();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"CAUGHT_UP", "BACK_OUT_CHECKED", "BACKED_OUT"},
      mode = EnumSource.Mode.EXCLUDE)
  void aCrashedCommitIsWholeOrAbsent(Step step) throws IOException {
    folder.crashAt(step).optimizeUntilCrash();
    assertThat(folder.rows()).isEqualTo("abcdk");
    folder.put("x.parquet", "x").delete("keep.parquet");

    folder.recover();

    assertThat(folder.rows()).isEqualTo("abcdx");
    if (step.compareTo(Step.EXCHANGED) >= 0) {
      folder.assertTidy();
      folder.table().undo();
    }
    assertThat(folder.names()).containsExactly("a.parquet", "b.parquet", "x.parquet");
    assertThat(folder.state.path()).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "STAGED",
        "JOURNALLED",
        "CHECKED",
        "EXCHANGED",
        "CARRIED",
        "INPUTS_TAKEN",
        "SETTLED"
      })
  void recoveryLeavesALaterOverwriteAlone(Step step) throws IOException {
    folder.crashAt(step).optimizeUntilCrash();
    folder.overwrite("", "z");
    folder.recover();
    assertThat(folder.rows()).isEqualTo("z");
    folder.assertTidy();
  }

  @Test
  void aFileAddedDuringStagingIsVisibleRightAfterACrash() throws IOException {
    folder.at(Step.JOURNALLED, () -> folder.put("x.parquet", "x"));
    folder.crashAt(Step.EXCHANGED).optimizeUntilCrash();
    assertThat(folder.rows()).isEqualTo("abcdkx");
    folder.delete("x.parquet");
    folder.recover();
    assertThat(folder.rows()).isEqualTo("abcdk");
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "EXCHANGED",
        "CAUGHT_UP",
        "BACK_OUT_CHECKED",
        "BACKED_OUT",
        "CARRIED",
        "SETTLED",
        "EMPTIED"
      })
  void aCrashedBackOutIsFinished(Step step) throws IOException {
    folder.at(Step.CHECKED, () -> folder.put("a.parquet", "z"));
    folder.at(Step.EXCHANGED, () -> folder.put("x.parquet", "x").put("y.parquet", "y"));
    folder.crashAt(step).optimizeUntilCrash();
    assertThat(folder.rows()).contains("xy");
    folder.put("w.parquet", "w").delete("y.parquet");

    folder.recover();

    assertThat(folder.rows()).isEqualTo("bckwxz");
    assertThat(folder.state.path()).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"LISTED", "CAUGHT_UP", "BACK_OUT_CHECKED", "BACKED_OUT"},
      mode = EnumSource.Mode.EXCLUDE)
  void aCrashedUndoIsFinishedByTheNext(Step step) throws IOException {
    folder.put("p/a.parquet", "pq").optimize();
    folder.crashAt(step);
    assertThatThrownBy(folder.table()::undo).isInstanceOf(Folder.Crash.class);
    assertThat(folder.rows()).isEqualTo("abcdkpq");

    folder.table().undo();

    assertThat(folder.names())
        .containsExactly("a.parquet", "b.parquet", "keep.parquet", "p", "p/a.parquet");
    assertThat(folder.state.path()).doesNotExist();
  }

  @Test
  void recoveryDoesNotBackOutUnderAJob() throws IOException {
    folder
        .at(Step.CHECKED, () -> folder.delete("a.parquet"))
        .crashAt(Step.EXCHANGED)
        .optimizeUntilCrash();
    folder.text("_temporary/0/x", "");
    assertFails(CONFLICT, "_temporary", folder::begin);
    folder.delete("_temporary");
    folder.recover();
    assertThat(folder.rows()).isEqualTo("bck");
  }

  @Test
  void aJournalOfALaterVersionStopsTheRunAndDeletesNothing() throws IOException {
    folder.crashAt(Step.EXCHANGED).optimizeUntilCrash();
    assertThat(folder.scan().notes()).anyMatch(note -> note.contains("interrupted"));
    Path journal = folder.slot().resolveSibling("journal");
    Files.writeString(journal, Files.readString(journal).replace("journal 1", "journal 2"));
    assertFails(OUTCOME_UNKNOWN, "later version", folder::begin);
    assertThat(Folder.rowsBelow(folder.slot())).isEqualTo("abcdk");
  }

  @Test
  void version1JournalsStayReadable() throws IOException {
    String text =
        """
        inlay-journal 1
        exchange 000000001-20260101T000000Z 7 1000 p%3Da+b
        undoes 3
        in f 1 2 3 new.parquet
        out f 4 5 6 old.parquet
        keep d 0 0 0 sub
        end
        """;
    Journal journal =
        new Journal(
            "000000001-20260101T000000Z",
            "p=a b",
            7,
            1000,
            List.of("3"),
            Map.of("new.parquet", new Entry(false, 1, 2, 3)),
            Map.of("old.parquet", new Entry(false, 4, 5, 6)),
            Map.of("sub", Entry.DIRECTORY));
    assertThat(Journal.read(Files.writeString(parent.resolve("journal"), text))).isEqualTo(journal);
  }
}
