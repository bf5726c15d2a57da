package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  private static final String QUERY =
      "select a from t where id between 5000 and 19999 and abs(b) > 1";

  @TempDir Path root;

  @Test
  void showsEachStageAndWhatCannotBePushedDown() throws IOException {
    Path table = Folders.scattered(root.resolve("t"));
    assertThat(Ran.run("explain", "--table", table, "--query", QUERY).exits(0).out())
        .containsPattern("footer bounds +1 +2 +2 +\\d+ +20,000")
        .contains("2 cannot match, 2 may match, 0 must match", "Cannot push down abs(b) > 1");
  }

  @Test
  void readsCompressedDictionariesForEachQueryOfAWorkload() throws IOException {
    Path table = Folders.write(root.resolve("t"), 1000, "if(i % 2 = 0, 'a', 'z') AS s");
    Path file =
        Files.writeString(
            root.resolve("q.sql"), "select * from t where s like 'm%';\nselect from;");
    JsonNode json =
        Ran.run("explain", "--table", table, "--workload", file, "--query", "s >= 'a'", "--json")
            .exits(0)
            .json();
    assertThat(json.at("/queries/0/files/mustMatch").asInt()).isEqualTo(4);
    assertThat(json.at("/queries/1/stages").findValuesAsText("files"))
        .containsExactly("4", "4", "4", "0", "0", "0");
    assertThat(json.at("/workload/notUnderstood/0/firstSeen").asText()).isEqualTo("q.sql, line 2");
  }

  @Test
  void refusesWhenThereIsNothingToExplain() throws IOException {
    Path table = Folders.scattered(root.resolve("t"));
    assertThat(Ran.run("explain", "--table", table, "--query", "select from").exits(2).err())
        .contains("not valid SQL");
    assertThat(
            Ran.run("explain", "--table", table, "--workload", root.resolve("none")).exits(2).err())
        .contains("no workload");
  }
}
