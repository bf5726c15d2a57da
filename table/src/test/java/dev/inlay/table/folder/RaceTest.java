package dev.inlay.table.folder;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.OUTCOME_UNKNOWN;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.table.DataFile;
import dev.inlay.table.Transaction;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Another process acts at each step of a commit. */
class RaceTest {
  @TempDir Path parent;
  Folder folder;

  @BeforeEach
  void createTable() throws IOException {
    folder = new Folder(parent.resolve("t"));
    folder.put("a.parquet", "ad").put("b.parquet", "bc").put("keep.parquet", "k");
  }

  private void assertBackedOut(String rows) throws IOException {
    assertThat(folder.optimize()).hasSize(1);
    assertThat(folder.allCuesRan()).isTrue();
    assertThat(folder.rows()).isEqualTo(rows);
    assertThat(folder.outputs()).isEmpty();
    assertThat(folder.state.path()).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"LISTED", "CAUGHT_UP", "BACK_OUT_CHECKED", "BACKED_OUT"},
      mode = EnumSource.Mode.EXCLUDE)
  void appendsDoNotStopACommit(Step step) throws IOException {
    folder.at(step, () -> folder.put("x.parquet", "x").put("sub/y.parquet", "y"));
    assertThat(folder.optimize()).isEmpty();
    assertThat(folder.rows()).isEqualTo("abcdkxy");
    folder.assertTidy();
  }

  @ParameterizedTest
  @EnumSource(names = {"SUMMARIES_RETIRED", "STAGED", "JOURNALLED", "CHECKED"})
  void anOverwriteBeforeTheExchangeWins(Step step) throws IOException {
    folder.at(step, () -> folder.overwrite("", "z"));
    assertBackedOut("z");
  }

  @ParameterizedTest
  @EnumSource(names = {"EXCHANGED", "CARRIED", "INPUTS_TAKEN", "SETTLED", "EMPTIED"})
  void anOverwriteAfterTheExchangeWins(Step step) throws IOException {
    folder.at(step, () -> folder.overwrite("", "z")).optimize();
    assertThat(folder.rows()).isEqualTo("z");
    folder.assertTidy();
  }

  @ParameterizedTest
  @EnumSource(names = {"SUMMARIES_RETIRED", "STAGED", "JOURNALLED", "CHECKED"})
  void aDeletedInputStaysDeleted(Step step) throws IOException {
    folder.at(step, () -> folder.delete("a.parquet"));
    assertBackedOut("bck");
  }

  @ParameterizedTest
  @EnumSource(names = {"SUMMARIES_RETIRED", "STAGED", "JOURNALLED", "CHECKED"})
  void anInputReplacedUnderItsNameIsNotLost(Step step) throws IOException {
    folder.at(step, () -> folder.put("a.parquet", "xy"));
    assertBackedOut("bckxy");
  }

  @ParameterizedTest
  @EnumSource(names = {"SUMMARIES_RETIRED", "STAGED", "JOURNALLED", "CHECKED", "EXCHANGED"})
  void aDeletedDirectoryStaysDeleted(Step step) throws IOException {
    folder.at(step, () -> folder.delete("")).optimize();
    assertThat(folder.root).doesNotExist();
    folder.assertTidy();
  }

  @ParameterizedTest
  @EnumSource(names = {"STAGED", "JOURNALLED", "CHECKED", "EXCHANGED", "SETTLED"})
  void aReplacedBystanderKeepsItsNewRows(Step step) throws IOException {
    folder.at(step, () -> folder.put("keep.parquet", "z")).optimize();
    assertThat(folder.rows()).isEqualTo("abcdz");
    folder.assertTidy();
  }

  @Test
  void anInputRewrittenInPlaceWithItsSizeAndTimeIsNoticed() throws Exception {
    Path input = folder.root.resolve("a.parquet");
    try (Transaction transaction = folder.begin()) {
      List<Transaction.Replacement> replacements = Folder.rewriteAll(transaction);
      Status before = Status.require(input);
      FileTime time = Files.getLastModifiedTime(input);
      do {
        Files.setLastModifiedTime(Folder.parquet("xy").write(input), time);
      } while (Status.require(input).changed() == before.changed());
      assertThat(Entry.of(input)).isEqualTo(before.entry());
      assertThat(transaction.commit(replacements, List.of())).hasSize(1);
    }
    assertThat(folder.rows()).isEqualTo("bckxy");
  }

  @Test
  void onlyTheReplacementWhoseInputChangedIsLost() throws IOException {
    try (Transaction transaction = folder.begin()) {
      List<DataFile> files = transaction.snapshot().files();
      var first = Folder.rewrite(transaction, files.subList(0, 1));
      var second = Folder.rewrite(transaction, files.subList(1, 2));
      folder.at(Step.CHECKED, () -> folder.delete("a.parquet"));
      assertThat(transaction.commit(List.of(first, second), List.of()))
          .extracting(Transaction.Lost::replacement)
          .containsExactly(first);
    }
    assertThat(folder.names()).containsExactly("keep.parquet", "new.parquet", "new.parquet");
    assertThat(folder.rows()).isEqualTo("bck");
  }

  @ParameterizedTest
  @EnumSource(names = {"EXCHANGED", "CAUGHT_UP", "BACK_OUT_CHECKED", "BACKED_OUT"})
  void aBackOutKeepsWhatWritersDidMeanwhile(Step step) throws IOException {
    folder.at(Step.CHECKED, () -> folder.delete("a.parquet"));
    folder.at(
        step, () -> folder.put("x.parquet", "x").put("sub/y.parquet", "y").delete("keep.parquet"));
    assertBackedOut("bcxy");
  }

  @ParameterizedTest
  @EnumSource(names = {"EXCHANGED", "CAUGHT_UP", "BACK_OUT_CHECKED", "BACKED_OUT"})
  void aBackOutDoesNotUndoASecondOverwrite(Step step) throws IOException {
    folder
        .at(Step.CHECKED, () -> folder.overwrite("", "y"))
        .at(step, () -> folder.overwrite("", "z"));
    assertThat(folder.optimize()).hasSize(1);
    assertThat(folder.rows()).isEqualTo("z");
    assertThat(folder.state.work()).doesNotExist();
  }

  @Test
  void anAdditionThatAnOverwriteSupersededIsSetAsideAndReported() throws IOException {
    folder.at(Step.CHECKED, () -> folder.put("x.parquet", "x"));
    folder.at(Step.EXCHANGED, () -> folder.overwrite("", "z")).optimize();
    folder.table().begin(column -> true, Duration.ZERO).close();
    assertThat(folder.rows()).isEqualTo("z");
    assertThat(Folder.rowsBelow(folder.state.path())).isEqualTo("x");
    assertThat(folder.scan().notes()).anyMatch(note -> note.contains("set-aside"));
  }

  @Test
  void changesToBothVersionsAreLeftToTheUser() throws IOException {
    folder.at(Step.CHECKED, () -> folder.delete("a.parquet"));
    folder.at(Step.EXCHANGED, () -> Files.delete(folder.outputs().get(0)));
    assertFails(OUTCOME_UNKNOWN, "only you can tell", folder::optimize);
    assertFails(OUTCOME_UNKNOWN, "only you can tell", folder::begin);
    assertThat(Folder.rowsBelow(folder.slot())).isEqualTo("bck");
    Disk.deleteTree(folder.slot().getParent());
    assertThat(folder.optimize()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"EXCHANGED", "CARRIED", "INPUTS_TAKEN", "SETTLED"})
  void aFilePublishedThroughAnOpenDirectoryIsCarriedOver(Step step) throws IOException {
    folder.put("x.tmp", "x");
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder.root)) {
      assumeTrue(stream instanceof SecureDirectoryStream);
      SecureDirectoryStream<Path> handle = (SecureDirectoryStream<Path>) stream;
      folder.at(step, () -> handle.move(Path.of("x.tmp"), handle, Path.of("x.parquet"))).optimize();
      assertThat(folder.rows()).isEqualTo("abcdkx");
      assertThat(folder.names()).doesNotContain("x.tmp");
      folder.assertTidy();

      folder.optimize();
      Set<StandardOpenOption> create = Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      assertThatThrownBy(() -> handle.newByteChannel(Path.of("late.parquet"), create))
          .isInstanceOf(NoSuchFileException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EXCHANGED", "CARRIED"})
  void anInputDeletedThroughAnOpenDirectoryStaysDeleted(Step step) throws IOException {
    folder.at(Step.CHECKED, () -> folder.put("x.parquet", "x"));
    folder.at(step, () -> Files.delete(folder.slot().resolve("a.parquet")));
    assertBackedOut("bckx");
  }

  @Test
  void aFileThatGrowsInPlaceDoesNotStopACommit() throws IOException {
    try (OutputStream log = Files.newOutputStream(folder.root.resolve(".log"))) {
      folder.at(Step.JOURNALLED, () -> log.write('1')).at(Step.CHECKED, () -> log.write('2'));
      assertThat(folder.optimize()).isEmpty();
      log.write('3');
    }
    assertThat(folder.root.resolve(".log")).hasContent("123");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_temporary",
        ".spark-staging-1",
        ".hive-staging_x",
        "p=1/_temporary",
        "_delta_log"
      })
  void aDirectoryIsLeftAloneUnderAJobOrANewLog(String mark) throws IOException {
    folder.overwrite("", "a");
    folder.put("p=1/b.parquet", "bc").at(Step.JOURNALLED, () -> folder.text(mark + "/0/x", ""));
    assertThat(folder.optimize())
        .hasSize(2)
        .allMatch(lost -> lost.reason().contains(folder.root.toString()));
    assertThat(folder.outputs()).isEmpty();
  }

  @Test
  void aJobInOnePartitionLeavesTheOthersFree() throws IOException {
    folder.delete("");
    folder.put("p=1/a.parquet", "ab").put("p=2/a.parquet", "cd").text("p=2/_temporary/0/x", "");
    assertThat(folder.optimize())
        .extracting(lost -> lost.replacement().partition())
        .containsExactly("p=2");
    assertThat(folder.outputs()).hasSize(2);
  }

  @Test
  void aJobAtTheRootEndsTheRunBeforeAnyWork() throws IOException {
    folder.text("_temporary/0/x", "");
    assertFails(CONFLICT, "_temporary", folder::begin);
    assertThat(folder.state.path()).doesNotExist();
  }

  @Test
  void aJobThatStartsInTheLastMomentFindsItsFiles() throws IOException {
    folder.at(Step.CHECKED, () -> folder.text("_temporary/0/task1/x", "1"));
    folder.at(Step.EXCHANGED, () -> folder.text("_temporary/0/task2/x", "2"));
    assertThat(folder.optimize()).isEmpty();
    assertThat(folder.names()).contains("_temporary/0/task1/x", "_temporary/0/task2/x");
  }

  @Test
  void aFileThatChangesUnderAReaderIsAConflict() throws IOException {
    folder.at(Step.LISTED, () -> folder.delete("a.parquet"));
    assertFails(CONFLICT, "a.parquet", folder::scan);

    FolderTable table = folder.table();
    DataFile file = table.scan(column -> true).files().get(0);
    folder.put("b.parquet", "xyz");
    assertFails(CONFLICT, "b.parquet", () -> table.open(file).newStream());
    assertThat(table.scan(column -> true).files().get(0).rows()).isEqualTo(3);
  }
}
