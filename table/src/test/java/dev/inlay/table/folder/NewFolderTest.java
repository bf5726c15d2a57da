package dev.inlay.table.folder;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewFolderTest {
  @TempDir Path parent;
  Folder source;
  Path target;

  @BeforeEach
  void createTable() throws IOException {
    source =
        new Folder(parent.resolve("t")).put("p=a b/a.parquet", "ab").put("p=2/a.parquet", "cd");
    target = parent.resolve("out");
  }

  private Transaction begin(Path path) {
    FolderTable table = source.table();
    return NewFolder.begin(table, table.scan(column -> true), path);
  }

  private void copyTo(Path path) throws IOException {
    try (Transaction transaction = begin(path)) {
      assertThat(transaction.commit(Folder.rewriteAll(transaction), List.of())).isEmpty();
      transaction.finish();
    }
  }

  @Test
  void appearsWholeAtTheEndAndLeavesTheSourceAlone() throws IOException {
    Map<String, Entry> before = Entry.below(source.root);
    try (Transaction transaction = begin(target)) {
      Folder.rewriteAll(transaction);
      transaction.commit(Folder.rewriteAll(transaction), List.of());
      assertThat(target).doesNotExist();
      assertFails(CONFLICT, "Another Inlay run", () -> begin(target));
      transaction.finish();
    }
    assertThat(new Folder(target).rows()).isEqualTo("abcd");
    assertThat(Disk.names(target)).containsExactly("p=2", "p=a b");
    assertThat(Entry.below(source.root)).isEqualTo(before);
    assertThat(Disk.names(parent)).containsExactly("out", "t");
  }

  @Test
  void fillsAnEmptyFolderAndKeepsItsMode() throws IOException {
    Files.setAttribute(Files.createDirectory(target), "unix:mode", 0710);
    copyTo(Files.createSymbolicLink(parent.resolve("link"), target));
    assertThat(Folder.rowsBelow(target)).isEqualTo("abcd");
    assertThat(Status.require(target).permissions()).isEqualTo(0710);
  }

  @Test
  void createsMissingParents() throws IOException {
    copyTo(target.resolve("deeper/day=1"));
    assertThat(Folder.rowsBelow(target.resolve("deeper/day=1"))).isEqualTo("abcd");
    assertThat(Disk.names(target)).containsExactly("deeper");
  }

  @Test
  void removesWhatADeadAttemptLeft() throws IOException {
    Folder.parquet("x").write(StateDirectory.of(target).scratch().resolve("table/p=2/x.parquet"));
    copyTo(target);
    assertThat(Folder.rowsBelow(target)).isEqualTo("abcd");
    assertThat(Disk.names(parent)).containsExactly("out", "t");
  }

  @Test
  void aCopyThatLacksRowsIsNotPublished() throws IOException {
    try (Transaction transaction = begin(target)) {
      transaction.commit(Folder.rewriteAll(transaction).subList(0, 1), List.of());
      assertFails(FAILED, "would lack the rows", transaction::finish);
    }
    assertThat(Disk.names(parent)).containsExactly("t");
  }

  @Test
  void doesNotReplaceWhatAppearedMeanwhile() throws IOException {
    try (Transaction transaction = begin(target)) {
      transaction.commit(Folder.rewriteAll(transaction), List.of());
      new Folder(target).put("x.parquet", "x");
      assertFails(CONFLICT, "has written to", transaction::finish);
    }
    assertThat(Folder.rowsBelow(target)).isEqualTo("x");
  }

  @Test
  void refusesTargetsThatWouldDamageSomething() throws IOException {
    Path link = Files.createSymbolicLink(parent.resolve("link"), source.root);
    for (Path inside :
        List.of(
            source.root,
            source.root.resolve("x"),
            link.resolve("x"),
            parent.resolve("no/../link/x"))) {
      assertFails(REFUSED, "inside the table", () -> begin(inside));
    }
    assertFails(REFUSED, "not an empty folder", () -> begin(parent));
    assertFails(REFUSED, "not an empty folder", () -> begin(Files.writeString(target, "")));
    Files.createDirectories(parent.resolve("delta/_delta_log"));
    assertFails(REFUSED, "inside another table", () -> begin(parent.resolve("delta/x")));
  }

  @Test
  void copiesABucketedFolderButNotOneWithALog() throws IOException {
    source.put("p=2/000001_0", "e");
    copyTo(target);
    assertThat(Folder.rowsBelow(target)).isEqualTo("abcde");
    source.text("_spark_metadata/0", "");
    assertFails(REFUSED, "streaming", () -> begin(parent.resolve("second")));
  }
}
