package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
  static final String SCRIPT = "<script>document.title='run'</script>";
  static final String ESCAPE = "größe\033[31m表";
  static final String HOSTILE_COLUMNS =
      "(hash(i) % 1000)::INT AS \""
          + SCRIPT
          + "\", '<img src=x>\"' || chr(27) || '[2J東京' || hash(i + 7) % 1000 AS \""
          + ESCAPE
          + "\", DATE '2024-01-01' + (i // 100)::INT AS day";

  @TempDir Path temp;

  /** Every command that draws, in an order that works on one table. */
  static List<List<String>> commands() {
    String keys = SCRIPT + "," + ESCAPE;
    String query = "\"" + SCRIPT + "\" = 5 AND \"" + ESCAPE + "\" > '<b>'";
    return List.of(
        List.of("scan"),
        List.of("explain", "--query", query),
        List.of("--query", query, "--target-file-size=10kB", "--dry-run"),
        List.of("--columns", keys, "--target-file-size=10kB"));
  }

  static Ran run(List<String> command, Path table, Path page) {
    return Ran.run(
        Stream.concat(command.stream(), Stream.of("--table", table, "--report", page)).toArray());
  }

  @Test
  void namesAndValuesStayTextInThePageAndTheTerminal() throws IOException {
    Path table = Folders.write(temp.resolve("<i>t"), 5000, HOSTILE_COLUMNS);
    Path page = temp.resolve("page.html");
    for (List<String> command : commands()) {
      Ran ran = run(command, table, page).exits(0);

      assertThat(ran.out() + ran.err())
          .contains(SCRIPT, "größe\\u001b[31m表")
          .doesNotContain("\033");
      assertThat(Files.readString(page))
          .contains(
              "&lt;script&gt;", "größe\\u001b[31m表", "&lt;img src=x&gt;\"\\u001b[2J東京", "<rect")
          .doesNotContain("<script", "<img", "<i>t", "\033");
    }
  }

  @Test
  void aRunShowsTheFiguresOfItsJson() throws IOException {
    Path table = Folders.scattered(temp.resolve("t"));
    Path page = temp.resolve("page.html");

    Ran ran =
        run(
            List.of("--query=a = 500", "--query=b < 900", "--target-file-size=20kB", "--json"),
            table,
            page);

    int files = ran.exits(0).json().at("/files/after").asInt();
    assertThat(Files.readString(page))
        .contains(
            "4 → " + files,
            ": 4 of 4 files read",
            " of " + files + " files",
            "b &lt; 900",
            "(chosen)");
  }

  @Test
  void aPlaceThatWouldDoHarmIsRefusedBeforeAnyWork() throws IOException {
    Path table = Folders.scattered(temp.resolve("t"));
    List<String> before = Folders.entries(temp);
    List<String> run = List.of("--columns=a", "--target-file-size=40kB");

    assertThat(run(run, table, table.resolve("page.html")).exits(2).err())
        .contains("Inside the table");
    assertThat(run(run, table, temp.resolve("data.parquet")).exits(2).err())
        .contains("ends in .html");
    assertThat(run(run, table, temp.resolve("no/page.html")).exits(2).err()).contains("must exist");
    assertThat(Folders.entries(temp)).isEqualTo(before);
  }

  @Test
  void theFoldersAboveAPartitionAreInsideItsTable() throws IOException {
    Path partition = Files.createDirectories(temp.resolve("t/year=2024/month=1"));

    Ran ran = Ran.run("scan", "--table", partition, "--report", temp.resolve("t/page.html"));

    assertThat(ran.exits(2).err()).contains("Inside the table");
    Ran.run("scan", "--table", partition, "--report", temp.resolve("page.html")).exits(0);
  }
}
