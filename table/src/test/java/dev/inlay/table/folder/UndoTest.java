package dev.inlay.table.folder;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Table;
import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Undo, and the expiry that ends it. */
class UndoTest {
  @TempDir Path parent;
  Folder folder;

  @BeforeEach
  void optimizeTable() throws IOException {
    folder = new Folder(parent.resolve("t"));
    folder.put("p=1/a.parquet", "ab").put("p=2/a.parquet", "cd").text("p=1/.a.parquet.crc", "crc");
    folder.optimize();
  }

  private Path replacedFile() throws IOException {
    Path history = folder.state.history();
    return history.resolve(
        Entry.below(history).keySet().stream()
            .filter(name -> name.endsWith("/a.parquet"))
            .findFirst()
            .orElseThrow());
  }

  @Test
  void takesRunsBackOneByOneAndKeepsLaterAppends() throws IOException {
    List<Path> first = folder.outputs();
    folder.optimize();
    folder.recover();
    folder.put("p=1/x.parquet", "x");

    assertThat(folder.table().undo().runId()).startsWith("000000002-");
    assertThat(folder.outputs()).isEqualTo(first);
    assertThat(folder.table().undo())
        .extracting(Table.Undone::filesRemoved, Table.Undone::filesRestored)
        .containsExactly(4, 2);

    assertThat(folder.names())
        .containsExactly(
            "p=1", "p=1/.a.parquet.crc", "p=1/a.parquet", "p=1/x.parquet", "p=2", "p=2/a.parquet");
    assertThat(folder.state.path()).doesNotExist();
    assertFails(REFUSED, "no run to undo", folder.table()::undo);
  }

  @Test
  void isRefusedAsAWholeAfterAnOverwrite() throws IOException {
    folder.overwrite("p=2", "z");
    assertFails(REFUSED, "changed or removed since", folder.table()::undo);
    assertThat(folder.outputs()).hasSize(2);
    assertThat(folder.rows()).isEqualTo("abz");
  }

  @Test
  void isRefusedIfANameIsTakenOrAReplacedFileIsGone() throws IOException {
    folder.put("p=2/a.parquet", "z");
    assertFails(REFUSED, "has taken the name", folder.table()::undo);
    folder.delete("p=2/a.parquet");
    Files.delete(replacedFile());
    assertFails(REFUSED, "the replaced file", folder.table()::undo);
    assertThat(folder.outputs()).hasSize(4);
  }

  @Test
  void isRefusedOnceALogOwnsTheFiles() throws IOException {
    folder.text("_delta_log/0.json", "");
    assertFails(REFUSED, "Delta", folder.table()::undo);
  }

  @Test
  void canBeRepeatedForADirectoryThatWasBusy() throws IOException {
    folder.text("p=2/_temporary/0/x", "");
    assertFails(CONFLICT, "1 of 2 directories", folder.table()::undo);
    folder.delete("p=2/_temporary");
    assertThat(folder.table().undo().filesRestored()).isEqualTo(1);
    assertThat(folder.outputs()).isEmpty();
    assertThat(folder.rows()).isEqualTo("abcd");
  }

  @Test
  void replacedFilesExpireOnlyAfterTheRetention() throws IOException {
    folder.recover();
    assertThat(Folder.rowsBelow(folder.state.path())).isEqualTo("abcd");
    try (Transaction transaction = folder.table().begin(column -> true, Duration.ZERO)) {
      transaction.commit(Folder.rewriteAll(transaction), List.of());
    }
    assertThat(folder.state.path()).doesNotExist();
    assertThat(folder.rows()).isEqualTo("abcd");
  }

  @Test
  void onlyUnchangedJournalledInputsExpire() throws IOException {
    Path replaced = replacedFile();
    Folder.parquet("xxx").write(replaced);
    Folder.parquet("y").write(replaced.resolveSibling("foreign.parquet"));
    folder.table().begin(column -> true, Duration.ZERO).close();
    assertThat(Folder.rowsBelow(folder.state.path())).isEqualTo("xxxy");
  }
}
