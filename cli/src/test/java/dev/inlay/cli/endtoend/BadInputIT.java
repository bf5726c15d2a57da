package dev.inlay.cli.endtoend;

import static dev.inlay.cli.Launch.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.inlay.cli.Folders;
import dev.inlay.cli.Launch;
import dev.inlay.cli.Ran;
import dev.inlay.cli.endtoend.TestTable.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What goes wrong for users ends with a clear message from {@code bin/optimize}, and no damage. */
class BadInputIT {
  @TempDir Path temp;

  private TestTable table(Kind kind) throws IOException {
    return new TestTable(kind, temp.toRealPath().resolve("table"));
  }

  private Launch launch(List<Object> words) throws IOException {
    return new Launch(temp, Stream.concat(Stream.of(LAUNCHER), words.stream()).toArray());
  }

  private String failure(int exitCode, List<Object> words) throws Exception {
    Ran ran = launch(words).run().exits(exitCode);
    String message = ran.json().get("message").asText();
    assertThat(ran.err()).contains(message).doesNotContain("bug in Inlay");
    return message;
  }

  @Test
  void missingTable() throws Exception {
    Path table = temp.resolve("nowhere");
    assertThat(failure(2, List.of("--table", table, "--columns", "a", "--json")))
        .contains(table.toString(), "does not exist");
    assertThat(table).doesNotExist();
    assertThat(Trees.sibling(table)).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLAT_FOLDER", "ICEBERG"})
  void unknownColumn(Kind kind) throws Exception {
    TestTable table = table(kind).create(600, 0);
    List<Path> files = table.liveFiles();
    assertThat(failure(2, List.of("--table", table.path(), "--columns", "id,amuont", "--json")))
        .contains("amuont", "Did you mean amount?");
    assertUntouched(table, files);
  }

  @ParameterizedTest
  @EnumSource(names = {"PARTITIONED_FOLDER", "ICEBERG"})
  void truncatedFile(Kind kind) throws Exception {
    TestTable table = table(kind).create(6000, 0);
    Path file = table.liveFiles().get(3);
    assertStopsAt(table, file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
  }

  /** One wrong bit in a value, which only the page's checksum gives away. */
  @ParameterizedTest
  @EnumSource(names = {"FLAT_FOLDER", "ICEBERG"})
  void corruptPage(Kind kind) throws Exception {
    TestTable table = table(kind).create(6000, 0);
    // DuckDB writes no checksums.
    Ran.run(table.optimize().toArray()).exits(0);
    Path file = table.liveFiles().get(3);
    ColumnMetaData ids = Footers.chunks(Footers.read(file)).get(0).getMeta_data();
    byte[] bytes = Files.readAllBytes(file);
    bytes[(int) (ids.getData_page_offset() + ids.getTotal_compressed_size() / 2)] ^= 1;
    assertThat(assertStopsAt(table, file, bytes)).contains("checksum");
  }

  private String assertStopsAt(TestTable table, Path file, byte[] damaged) throws Exception {
    String rows = table.fingerprint();
    List<Path> files = table.liveFiles();
    byte[] sound = Files.readAllBytes(file);
    Files.write(file, damaged);
    String message =
        failure(1, Stream.concat(table.optimize().stream(), Stream.of("--full")).toList());
    assertThat(message).contains(file.getFileName().toString());
    assertThat(file).hasBinaryContent(damaged);
    assertUntouched(table, files);
    Files.write(file, sound);
    assertThat(table.fingerprint()).isEqualTo(rows);
    return message;
  }

  @ParameterizedTest
  @EnumSource(names = {"FLAT_FOLDER", "ICEBERG"})
  void emptyTable(Kind kind) throws Exception {
    TestTable table = table(kind).createEmpty();
    JsonNode result = launch(table.optimize()).run().exits(0).json();
    assertThat(result.get("status").asText()).isEqualTo("nothing-to-do");
    assertThat(result.get("whyNothing").asText()).isNotBlank();
    assertUntouched(table, List.of());
  }

  @Test
  void filesWithoutRows() throws Exception {
    TestTable table = table(Kind.FLAT_FOLDER).createEmpty();
    Folders.write(table.path(), 0, "i AS amount, i AS buyer");
    launch(table.optimize()).run().exits(0);
    // A folder without any file would have lost its schema.
    assertThat(table.fingerprint()).isEqualTo("0 0");
    assertThat(table.strays()).isEmpty();
  }

  /** The first run stands still in this process, with its plan made, while the second one tries. */
  @ParameterizedTest
  @EnumSource(names = {"PARTITIONED_FOLDER", "ICEBERG"})
  void secondRunAtTheSameTime(Kind kind) throws Exception {
    TestTable table = table(kind).create(6000, 0);
    String rows = table.fingerprint();
    List<Object> words = table.optimize();
    List<String> messages = new ArrayList<>();
    Ran first =
        Ran.disturbed(
            stop ->
                messages.add(
                    org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> failure(3, words))),
            words.stream().filter(word -> !word.equals("--quiet")).toArray());
    assertThat(messages).singleElement().asString().contains("Another Inlay run");
    assertThat(first.exits(0).json().get("status").asText()).isEqualTo("optimized");
    assertThat(table.fingerprint()).isEqualTo(rows);
    assertThat(table.strays()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLAT_FOLDER", "ICEBERG"})
  void twoProcessesStartTogether(Kind kind) throws Exception {
    TestTable table = table(kind).create(6000, 0);
    String rows = table.fingerprint();
    Launch one = launch(table.optimize());
    Launch other = launch(table.optimize());
    Process started = one.start();
    List<Ran> both = List.of(other.run(), one.await(started));
    assertThat(both).allMatch(ran -> ran.exitCode() == 0 || ran.exitCode() == 3);
    assertThat(both)
        .filteredOn(ran -> ran.json().get("status").asText().equals("optimized"))
        .hasSize(1);
    assertThat(table.fingerprint()).isEqualTo(rows);
    assertThat(table.strays()).isEmpty();
  }

  private static void assertUntouched(TestTable table, List<Path> files) throws IOException {
    assertThat(table.liveFiles()).isEqualTo(files);
    assertThat(table.strays()).isEmpty();
  }
}
