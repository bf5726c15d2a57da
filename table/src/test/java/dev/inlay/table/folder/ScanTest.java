package dev.inlay.table.folder;

import static dev.inlay.table.Bounds.Rangeless.EMPTY;
import static dev.inlay.table.Bounds.Rangeless.UNKNOWN;
import static dev.inlay.table.FakeParquet.int32;
import static dev.inlay.table.FakeParquet.int64;
import static dev.inlay.table.FakeParquet.leaf;
import static dev.inlay.table.FakeParquet.range;
import static dev.inlay.table.InlayException.Kind.FAILED;
import static dev.inlay.table.InlayException.Kind.REFUSED;
import static dev.inlay.table.folder.Folder.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.Bounds;
import dev.inlay.table.Column;
import dev.inlay.table.DataFile;
import dev.inlay.table.FakeParquet;
import dev.inlay.table.Snapshot;
import dev.inlay.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
  private static final String UUID = "0b1c2d3e-0000-4000-8000-0123456789ab";

  @TempDir Path parent;
  Folder folder;

  @BeforeEach
  void createTable() throws IOException {
    folder = new Folder(parent.resolve("t"));
  }

  private static Bounds between(long min, long max) {
    return Bounds.of(Value.of(min), Value.of(max));
  }

  private void assertRefused(Folder refused, String reason, boolean copyToo) throws IOException {
    Map<String, Entry> before = Entry.below(parent);
    FolderTable table = refused.table();
    Snapshot snapshot = table.scan(column -> true);
    assertThat(snapshot.files()).isNotEmpty();
    assertThat(snapshot.refusals()).anyMatch(refusal -> refusal.contains(reason));
    assertThat(table.outputRefusals(snapshot).isEmpty()).isEqualTo(!copyToo);
    assertFails(REFUSED, reason, refused::begin);
    assertThat(Entry.below(parent)).isEqualTo(before);
  }

  @Test
  void listsWhatEnginesReadAndNamesWhatItLeavesOut() throws IOException {
    for (String name :
        List.of(
            "b.parquet",
            "000000_0",
            "000000_0_copy_1",
            "part-0.c000",
            "C.PARQUET",
            "_hidden.parquet",
            ".hidden/a.parquet",
            "b.parquet.bak",
            "c.parquet._COPYING_",
            "sub/_temporary/0/a.parquet")) {
      folder.put(name, "a");
    }
    folder.text("LICENSE", "text");
    folder.text("empty.parquet", "");

    Snapshot snapshot = folder.scan();

    assertThat(snapshot.files())
        .extracting(DataFile::name)
        .containsExactly("000000_0", "000000_0_copy_1", "C.PARQUET", "b.parquet", "part-0.c000");
    assertThat(snapshot.refusals()).isEmpty();
    assertThat(String.join("\n", snapshot.notes()))
        .contains("LICENSE and 2 more", "empty.parquet.", "_temporary.");
    assertThat(Disk.names(parent)).containsExactly("t");
  }

  @Test
  void anEmptyFolderIsAnEmptyTable() {
    assertThat(folder.scan())
        .isEqualTo(new Snapshot(List.of(), List.of(), List.of(), List.of(), List.of(), List.of()));
    folder.recover();
    assertThat(folder.state.path()).doesNotExist();
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    byte[] whole = Folder.parquet("a").bytes();
    Files.write(folder.root.resolve("cut"), Arrays.copyOf(whole, whole.length - 1));
    assertFails(FAILED, "cut: it has no Parquet footer", folder::begin);
    assertThat(folder.state.path()).doesNotExist();
  }

  @Test
  void columnsAreTheUnionOverTheFiles() throws IOException {
    byte[] text = {'x'};
    new FakeParquet(leaf("a", Type.INT32), leaf("b", Type.BYTE_ARRAY))
        .group(1, range(int32(-1), int32(2)), range(text, text))
        .write(folder.root.resolve("1.parquet"));
    new FakeParquet(
            leaf("t", Type.INT96),
            leaf("c", Type.INT64),
            leaf("b", Type.INT64),
            leaf("a", Type.INT64))
        .group(
            9,
            null,
            range(int64(5), int64(6)),
            range(int64(7), int64(8)),
            range(int64(3), int64(4)))
        .write(folder.root.resolve("2.parquet"));

    Snapshot snapshot = folder.scan();

    assertThat(snapshot.columns())
        .extracting(column -> column.name() + " " + column.type().name())
        .containsExactly("a int64", "b int64", "t int96", "c int64");
    assertThat(snapshot.files().get(0).bounds()).containsExactly(between(-1, 2), UNKNOWN, EMPTY);
    assertThat(snapshot.files().get(1).bounds())
        .containsExactly(between(3, 4), between(7, 8), between(5, 6));
    assertThat(snapshot.notes()).anyMatch(note -> note.contains("column b as binary and as int64"));
    assertThat(folder.table().scan(column -> column.name().equals("c")).files())
        .extracting(DataFile::bounds)
        .containsExactly(List.of(EMPTY), List.of(between(5, 6)));
  }

  @Test
  void partitionColumnsAreThoseOfEveryDirectory() throws IOException {
    folder.put("a%20b=1/c+=2/d=3/x.parquet", "a").put("a%20b=2/c+=/x.parquet", "b");
    assertThat(folder.scan().partitionColumns()).containsExactly("a b", "c+");
  }

  @Test
  void aKeyWithNaNHasNoRecordedBounds() throws IOException {
    Column key = folder.put("a.parquet", "a").scan().columns().get(0);
    assertThat(folder.table().recordedBounds(key, between(1, 2), true)).isEqualTo(UNKNOWN);
    assertThat(folder.table().recordedBounds(key, between(1, 2), false)).isEqualTo(between(1, 2));
  }

  @ParameterizedTest
  @CsvSource({
    "metadata/v1.metadata.json, Iceberg",
    "metadata/00001-x.gz.metadata.json, Iceberg",
    "_delta_log/0.json, Delta",
    ".hoodie/hoodie.properties, Hudi",
    "_spark_metadata/0, streaming",
    "schema/schema-0, Paimon"
  })
  void aLogAboveOrBelowRulesOutAnyRewrite(String log, String reason) throws IOException {
    folder.put("data/p=1/a.parquet", "a").text(log, "{}");
    for (Path named :
        List.of(
            parent, folder.root, folder.root.resolve("data"), folder.root.resolve("data/p=1"))) {
      assertRefused(new Folder(named), reason, true);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "delta_0000001_0000001_0000/bucket_00000, ACID, true",
    "base_0000005_v0000010/a.parquet, ACID, true",
    "part-00000-" + UUID + "_00003.c000.snappy.parquet, bucketed, false",
    "000001_0, bucketed, false",
    "000003_0_copy_2, bucketed, false",
    "20260101_000000_00001_abcde_bucket-00002, bucketed, false",
    "00000-0-" + UUID + "-0-00001.parquet, Iceberg, false",
    "ducklake-" + UUID + ".parquet, DuckLake, false"
  })
  void namesThatCarryMeaningAreRefused(String name, String reason, boolean copyToo)
      throws IOException {
    assertRefused(folder.put(name, "a"), reason, copyToo);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "part-00001-" + UUID + "-c000.snappy.parquet",
        "data_12345.parquet",
        "202601_1.parquet",
        "base_1/a.parquet",
        "metadata/a.parquet",
        "0-" + UUID + "-0.parquet"
      })
  void ordinaryNamesAreNot(String name) throws IOException {
    assertThat(folder.put(name, "a").scan().refusals()).isEmpty();
  }

  @Test
  void symbolicLinksAreFollowedButNotRewritten() throws IOException {
    Folder elsewhere = new Folder(parent.resolve("elsewhere")).put("a.parquet", "a");
    Files.createSymbolicLink(folder.root.resolve("p=1"), elsewhere.root);
    Files.createSymbolicLink(folder.root.resolve("b.parquet"), elsewhere.root.resolve("a.parquet"));
    Files.createSymbolicLink(folder.root.resolve("dangling.parquet"), Path.of("nowhere"));
    Files.createSymbolicLink(elsewhere.root.resolve("cycle"), folder.root);
    assertThat(folder.scan().files()).extracting(DataFile::partition).containsExactly("", "p=1");
    assertRefused(folder, "symbolic link", false);
  }

  @Test
  void tablesDoNotNest() throws IOException {
    Folder inner = new Folder(folder.root.resolve("2026")).put("a.parquet", "ab");
    folder.optimize();
    assertRefused(inner, "which Inlay optimizes", false);
    folder.table().undo();
    inner.optimize();
    assertRefused(folder, "a table of its own", false);
  }

  @Test
  void orderedCategoricalsAreRefused() throws IOException {
    Folder.parquet("a")
        .with("ARROW:schema", dev.inlay.table.ArrowSamples.get("categories-ordered"))
        .write(folder.root.resolve("a.parquet"));
    assertRefused(folder, "ordered categorical", true);
  }
}
