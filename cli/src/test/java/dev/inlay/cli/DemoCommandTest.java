package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
  @TempDir Path folder;

  @Test
  void runsTwiceAndDeletesNothing() throws IOException {
    Path table = folder.resolve("orders");
    assertThat(Ran.run("demo", folder).exits(0).out())
        .contains(
            "Iceberg",
            "customer_id",
            "times fewer",
            "snapshots are expired",
            "bin/optimize undo --table " + table);
    Files.writeString(table.resolve("mine.txt"), "mine");
    List<String> entries = Folders.entries(folder);

    JsonNode json = Ran.run("demo", folder, "--json").exits(0).json();
    assertThat(Folders.entries(folder)).containsAll(entries);
    assertThat(json.get("status").asText()).isEqualTo("optimized");
    assertThat(json.at("/skipRatio/after").asDouble())
        .isGreaterThan(json.at("/skipRatio/before").asDouble() + 0.3);
    assertThat(json.at("/scanAfter/rows")).isEqualTo(json.at("/scanBefore/rows"));
    assertThat(Ran.run("undo", "--table", table).exits(0).out()).contains("restored 48 files");
  }

  @Test
  void keepsOutOfOtherFolders() throws IOException {
    Path file = Files.writeString(folder.resolve("part-0.parquet"), "mine");
    assertThat(Ran.run("demo", folder).exits(2).err()).contains("did not make");
    Ran.run("demo", file).exits(2);
    assertThat(Folders.entries(folder)).containsExactly("part-0.parquet");
  }
}
