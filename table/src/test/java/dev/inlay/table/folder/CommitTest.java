package dev.inlay.table.folder;

import static dev.inlay.table.InlayException.Kind.CONFLICT;
import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.table.DataFile;
import dev.inlay.table.Tables;
import dev.inlay.table.Transaction;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that no other process disturbs. */
class CommitTest {
  @TempDir Path parent;
  Folder folder;

  @BeforeEach
  void createTable() throws IOException {
    folder = new Folder(parent.resolve("t"));
  }

  @Test
  void replacesInputsAndKeepsEverythingElse() throws IOException {
    folder.put("a.parquet", "ad").put("b.parquet", "bc").put("keep.parquet", "k");
    for (String name :
        List.of("_SUCCESS", ".a.parquet.crc", ".keep.parquet.crc", ".notes/x", "README.md")) {
      folder.text(name, name);
    }
    Files.createSymbolicLink(folder.root.resolve(".link"), Path.of("nowhere"));
    Entry kept = Entry.of(folder.root.resolve("keep.parquet"));

    assertThat(folder.optimize()).isEmpty();

    assertThat(folder.rows()).isEqualTo("abcdk");
    assertThat(folder.names())
        .containsExactly(
            ".keep.parquet.crc",
            ".link",
            ".notes",
            ".notes/x",
            "README.md",
            "_SUCCESS",
            "keep.parquet",
            "new.parquet",
            "new.parquet");
    assertThat(Entry.of(folder.root.resolve("keep.parquet"))).isEqualTo(kept);
    assertThat(Folder.rowsBelow(folder.state.history())).isEqualTo("abcd");
    folder.assertTidy();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p=a%2Fb",
        "p=a b",
        "p=12:30",
        "p=__HIVE_DEFAULT_PARTITION__",
        "_p=é😀+\n",
        "2024/01"
      })
  void keepsTheDirectoryName(String directory) throws IOException {
    folder.put(directory + "/a.parquet", "ab");
    assertThat(folder.scan().files().get(0).partition()).isEqualTo(directory);

    assertThat(folder.optimize()).isEmpty();
    assertThat(folder.names()).endsWith(directory + "/new.parquet", directory + "/new.parquet");

    folder.table().undo();
    assertThat(folder.names()).endsWith(directory, directory + "/a.parquet");
  }

  @Test
  void commitsNestedDirectoriesInOneCall() throws IOException {
    folder.put("a.parquet", "ab").put("x/a.parquet", "cd").put("x/y/a.parquet", "ef");
    assertThat(folder.optimize()).isEmpty();
    assertThat(folder.outputs()).hasSize(6);
    assertThat(folder.rows()).isEqualTo("abcdef");
    assertThat(folder.table().undo().filesRestored()).isEqualTo(3);
    assertThat(folder.rows()).isEqualTo("abcdef");
  }

  @Test
  void replacementsOfOneDirectoryShareAnExchangeOrFollowEachOther() throws IOException {
    folder.put("a.parquet", "ab").put("b.parquet", "cd").put("c.parquet", "ef");
    try (Transaction transaction = folder.begin()) {
      List<Transaction.Replacement> each = new ArrayList<>();
      for (DataFile file : transaction.snapshot().files()) {
        each.add(Folder.rewrite(transaction, List.of(file)));
      }
      assertThat(transaction.commit(each.subList(0, 2), List.of())).isEmpty();
      assertThat(transaction.commit(each.subList(2, 3), List.of())).isEmpty();
      assertThatThrownBy(() -> transaction.commit(each.subList(2, 3), List.of()))
          .hasMessageContaining("used twice");
    }
    History history = new History(folder.state);
    assertThat(history.exchanges(history.runs().get(0))).hasSize(2);
    assertThat(folder.rows()).isEqualTo("abcdef");
    assertThat(folder.table().undo().filesRemoved()).isEqualTo(6);
    assertThat(folder.names()).containsExactly("a.parquet", "b.parquet", "c.parquet");
  }

  @Test
  void aRunThatCommitsNothingLeavesNothing() throws IOException {
    folder.put("a.parquet", "ab");
    try (Transaction transaction = folder.begin()) {
      Folder.rewriteAll(transaction);
      assertThat(folder.names()).containsExactly("a.parquet");
    }
    assertThat(Disk.names(parent)).containsExactly("t");
  }

  @Test
  void aDamagedOutputOrAWrongRowCountStopsTheCommit() throws IOException {
    folder.put("a.parquet", "ab");
    try (Transaction transaction = folder.begin()) {
      Transaction.Replacement whole = Folder.rewriteAll(transaction).get(0);
      var half = new Transaction.Replacement("", whole.inputs(), whole.outputs().subList(0, 1));
      assertFails(
          FAILED, "1 rows were to replace 2", () -> transaction.commit(List.of(half), List.of()));
      Files.writeString(Path.of(whole.outputs().get(0).file().path()), "cut");
      assertFails(FAILED, "not of the size", () -> transaction.commit(List.of(whole), List.of()));
      transaction.discard(whole.outputs().get(0).file());
      assertFails(FAILED, "is missing", () -> transaction.commit(List.of(whole), List.of()));
    }
    assertThat(folder.names()).containsExactly("a.parquet");
  }

  @Test
  void aSecondRunOrUndoIsKeptOut() throws IOException {
    folder.put("p=1/a.parquet", "ab");
    try (Transaction transaction = folder.begin()) {
      assertFails(CONFLICT, "Another Inlay run", folder::begin);
      assertFails(CONFLICT, "Another Inlay run", folder.table()::undo);
      assertFails(CONFLICT, "Another Inlay run", new Folder(folder.root.resolve("p=1"))::begin);
      assertThat(folder.scan().files()).hasSize(1);
      assertThat(transaction.commit(Folder.rewriteAll(transaction), List.of())).isEmpty();
    }
    assertThat(folder.optimize()).isEmpty();
  }

  @Test
  void onePartitionKeepsItsStateBesideTheWholeTable() throws IOException {
    folder.put("p=1/q=1/a.parquet", "ab").put("p=2/q=1/a.parquet", "cd");
    Folder partition = new Folder(folder.root.resolve("p=1"));
    assertThat(partition.scan().partitionColumns()).containsExactly("p", "q");
    assertThat(partition.optimize()).isEmpty();

    assertThat(folder.rows()).isEqualTo("abcd");
    assertThat(Disk.names(parent)).containsExactly(".t.inlay", "t");
    assertFails(REFUSED, "no run to undo", new Folder(folder.root.resolve("p=2")).table()::undo);
    assertThat(partition.table().undo().filesRestored()).isEqualTo(1);

    folder.optimize();
    assertFails(REFUSED, "Name " + folder.root, partition.table()::undo);
  }

  @Test
  void aLinkToTheRootStaysALink() throws IOException {
    folder.put("a.parquet", "ab");
    Path link = Files.createSymbolicLink(parent.resolve("link"), Path.of("t"));
    try (Transaction transaction =
        Tables.open(link + "/./", 1).begin(column -> true, Folder.RETAIN)) {
      transaction.commit(Folder.rewriteAll(transaction), List.of());
    }
    assertThat(link).isSymbolicLink();
    assertThat(folder.outputs()).hasSize(2);
    assertThat(Disk.names(parent)).containsExactly(".t.inlay", "link", "t");
  }

  @ParameterizedTest
  @CsvSource({
    "a.parq,new.parq",
    "a.parquet.gzip,new.parquet.gzip",
    "000000_0,new.parquet",
    "a.snappy.parquet,new.parquet"
  })
  void outputsEndLikeTheirInputs(String input, String output) throws IOException {
    folder.put(input, "ab").optimize();
    assertThat(folder.names()).containsExactly(output, output);
  }

  @Test
  void keepsModesAndNeverOpensRowsToMoreReaders() throws IOException {
    folder.put("a.parquet", "ab").put("b.parquet", "cd");
    Files.setAttribute(folder.root, "unix:mode", 02750);
    Files.setAttribute(folder.root.resolve("a.parquet"), "unix:mode", 0664);
    Files.setAttribute(folder.root.resolve("b.parquet"), "unix:mode", 0640);
    folder.optimize();
    assertThat(Status.require(folder.root).permissions()).isEqualTo(02750);
    assertThat(Status.require(folder.outputs().get(0)).permissions()).isEqualTo(0640);
    assertThat(Status.require(folder.state.path()).permissions() & 0777).isEqualTo(0700);
  }

  @Test
  void keepsOwners() throws IOException {
    assumeTrue(Status.require(folder.root).user() == 0, "only root may give files away");
    folder.put("a.parquet", "ab");
    for (Path path : List.of(folder.root, folder.root.resolve("a.parquet"))) {
      Files.setAttribute(path, "unix:uid", 1234);
      Files.setAttribute(path, "unix:gid", 2345);
    }
    folder.optimize();
    for (Path path : List.of(folder.root, folder.outputs().get(0))) {
      assertThat(Status.require(path))
          .extracting(Status::user, Status::group)
          .containsExactly(1234, 2345);
    }
    Files.setAttribute(folder.state.path(), "unix:uid", 999);
    assertFails(REFUSED, "belongs to user", folder::begin);
  }

  @Test
  void keepsADirectorysExtendedAttributes() throws IOException {
    assumeTrue(
        Files.getFileStore(parent).supportsFileAttributeView(UserDefinedFileAttributeView.class));
    Files.setAttribute(folder.root, "user:team", new byte[] {1, 2});
    folder.put("a.parquet", "ab").optimize();
    assertThat((byte[]) Files.getAttribute(folder.root, "user:team")).containsExactly(1, 2);
  }

  @Test
  void aSummaryGoesWithTheCommitAndReturnsWithUndo() throws IOException {
    folder.put("p=1/a.parquet", "ab").put("_metadata", "").put("_common_metadata", "");
    folder.text("._metadata.crc", "crc");
    List<String> before = folder.names();
    folder.optimize();
    assertThat(folder.names())
        .containsExactly("_common_metadata", "p=1", "p=1/new.parquet", "p=1/new.parquet");
    folder.table().undo();
    assertThat(folder.names()).isEqualTo(before);
    assertThat(folder.state.path()).doesNotExist();
  }

  @Test
  void aSummaryThatWouldHideNewerFilesStaysOut() throws IOException {
    folder.put("a.parquet", "ab").put("_metadata", "").optimize();
    folder.put("b.parquet", "c").table().undo();
    assertThat(folder.names()).containsExactly("a.parquet", "b.parquet");
  }

  @Test
  void streamsMoveBytesOfAnySizeUnchanged() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    byte[] bytes = new byte[3_000_000];
    random.nextBytes(bytes);
    Transaction.NewFile file = LocalOutput.newFile(parent, "file");
    try (PositionOutputStream out = file.output().create(0)) {
      out.write(bytes[0]);
      for (int at = 1, length; at < bytes.length; at += length) {
        length = Math.min(bytes.length - at, random.nextInt(1 << random.nextInt(21)));
        out.write(bytes, at, length);
        assertThat(out.getPos()).isEqualTo(at + length);
      }
    }
    assertThatThrownBy(() -> file.output().create(0))
        .isInstanceOf(FileAlreadyExistsException.class);
    try (SeekableInputStream in = file.input().newStream()) {
      for (int round = 0; round < 100; round++) {
        int at = random.nextInt(2_000_000);
        int length = random.nextInt(1 << random.nextInt(20));
        ByteBuffer read =
            round % 2 == 0 ? ByteBuffer.allocate(length) : ByteBuffer.allocateDirect(length);
        in.seek(at);
        assertThat(in.read()).isEqualTo(bytes[at] & 0xFF);
        in.readFully(read);
        assertThat(read.flip()).isEqualTo(ByteBuffer.wrap(bytes, at + 1, length));
        assertThat(in.getPos()).isEqualTo(at + 1 + length);
      }
      in.seek(bytes.length);
      assertThat(in.read()).isEqualTo(-1);
      assertThatThrownBy(() -> in.readFully(new byte[2])).isInstanceOf(EOFException.class);
    }
  }
}
