package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rewrites each sample file of the Apache Parquet project, as a folder of one file. */
class SampleFilesIT {
  @TempDir Path temp;

  /** What a reader sees in some files: the distinct schemas and the sorted rows. */
  private record Contents(List<String> schemas, List<String> rows) {}

  private interface Reader {
    Contents read(List<Path> files) throws IOException, SQLException;
  }

  static List<Named<Path>> samples() throws IOException {
    String folder = System.getProperty("parquet.testing");
    assumeTrue(folder != null, "-Dparquet.testing names no folder");
    return Trees.files(Path.of(folder)).stream()
        .filter(file -> file.toString().matches(".*\\.parquet(\\.encrypted)?"))
        .map(file -> Named.of(file.getFileName().toString(), file))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void duckDbSeesTheSame(Path sample) throws Exception {
    assumeTrue(
        isEncrypted(sample) || reads(SampleFilesIT::duckDb, sample),
        "DuckDB cannot read the sample");
    check(sample, SampleFilesIT::duckDb, 4);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("samples")
  void pyarrowOrElseDuckDbSeesTheSameForEveryKey(Path sample) throws Exception {
    check(
        sample,
        reads(SampleFilesIT::pyarrow, sample) ? SampleFilesIT::pyarrow : SampleFilesIT::duckDb,
        Integer.MAX_VALUE);
  }

  private void check(Path sample, Reader reader, int mostKeys) throws Exception {
    if (isEncrypted(sample)) {
      assertThat(refusal(sample, "double_field")).contains("encrypted", "sample.parquet");
      return;
    }
    FileMetaData footer = Footers.read(sample);
    List<String> keys = Footers.orderableColumns(footer);
    if (footer.getRow_groups().stream().allMatch(group -> group.getNum_rows() == 0)) {
      Path table = tableOf(sample);
      optimize(table, keys.get(0), "128MB").exits(0);
      assertThat(reader.read(Trees.parquetFiles(table))).isEqualTo(reader.read(List.of(sample)));
    } else if (keys.isEmpty()) {
      String column = footer.getSchema().get(1).getName();
      assertThat(refusal(sample, column)).contains(column, "no orderable column");
    } else {
      checkRewrites(sample, keys.subList(0, Math.min(mostKeys, keys.size())), reader);
    }
  }

  private void checkRewrites(Path sample, List<String> keys, Reader reader) throws Exception {
    Contents expected = reader.read(List.of(sample));
    List<Path> whole = rewrite(sample, keys.get(0), "128MB", reader, expected);
    assertThat(whole).hasSize(1);
    long dataBytes = Math.min(dataBytes(sample), dataBytes(whole.get(0)));
    int mostFiles = 0;
    for (String key : keys) {
      mostFiles =
          Math.max(mostFiles, rewrite(sample, key, dataBytes / 3 + "B", reader, expected).size());
    }
    if (mostFiles < 2) {
      // A constant column is expected to take next to nothing.
      mostFiles = rewrite(sample, keys.get(0), "1B", reader, expected).size();
    }
    assertThat(mostFiles).isGreaterThanOrEqualTo(Math.min(2, expected.rows().size()));
  }

  private List<Path> rewrite(
      Path sample, String key, String fileSize, Reader reader, Contents expected) throws Exception {
    Path table = tableOf(sample);
    Ran ran = optimize(table, key, fileSize).exits(0);
    assertThat(ran.json().get("status").asText()).as(ran.out()).isEqualTo("optimized");
    List<Path> files = Trees.parquetFiles(table);
    assertThat(files).doesNotContain(table.resolve("sample.parquet"));
    Contents found = reader.read(files);
    assertThat(found.schemas()).as("by " + key).isEqualTo(expected.schemas());
    assertThat(found.rows()).as("by " + key).isEqualTo(expected.rows());
    return files;
  }

  private String refusal(Path sample, String key) throws IOException {
    Path table = tableOf(sample);
    Ran ran = optimize(table, key, "128MB").exits(2);
    assertThat(Folders.entries(temp)).containsExactly("table", "table/sample.parquet");
    assertThat(table.resolve("sample.parquet")).hasSameBinaryContentAs(sample);
    return ran.json().get("message").asText();
  }

  private Path tableOf(Path sample) throws IOException {
    Trees.empty(temp);
    Path table = Files.createDirectory(temp.resolve("table"));
    Files.copy(sample, table.resolve("sample.parquet"));
    return table;
  }

  private static Ran optimize(Path table, String key, String fileSize) {
    return Ran.run(
        "--table",
        table,
        "--columns",
        '"' + key + '"',
        "--target-file-size",
        fileSize,
        "--full",
        "--verify",
        "--json");
  }

  private static long dataBytes(Path file) throws IOException {
    return Footers.chunks(Footers.read(file)).stream()
        .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
        .sum();
  }

  private static boolean isEncrypted(Path sample) {
    return sample.toString().endsWith(".encrypted");
  }

  private static boolean reads(Reader reader, Path sample) throws IOException {
    try {
      reader.read(List.of(sample));
      return true;
    } catch (SQLException | Child.Failed e) {
      return false;
    }
  }

  private static Contents duckDb(List<Path> files) throws SQLException {
    return new Contents(
        Duck.values(
            "SELECT DISTINCT list(s ORDER BY column_id)::VARCHAR FROM (SELECT file_name, column_id, struct_pack(*COLUMNS(* EXCLUDE (file_name))) s FROM parquet_schema("
                + Duck.list(files)
                + ")) GROUP BY file_name"),
        Duck.values(
            "SELECT whole_row::VARCHAR FROM " + Duck.read(files) + " whole_row ORDER BY 1"));
  }

  private static Contents pyarrow(List<Path> files) throws IOException {
    JsonNode contents = Python.call("contents", files.stream().map(Path::toString).toList());
    return new Contents(Child.texts(contents.get("schemas")), Child.texts(contents.get("rows")));
  }
}
