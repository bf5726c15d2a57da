package dev.inlay.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.cli.Folders;
import dev.inlay.cli.Ran;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that pyiceberg writes or reads. */
@Tag("slow")
class PyIcebergIT {
  @TempDir Path folder;

  private String python(Object... arguments) throws Exception {
    String python = System.getProperty("pyiceberg");
    assumeTrue(python != null, "-Dpyiceberg names no interpreter");
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(python, "src/test/python/lake.py"),
                    Stream.of(arguments).map(Object::toString))
                .toList());
    Path errors = folder.resolve("errors");
    Process process = builder.redirectError(errors.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    return out.strip();
  }

  @Test
  void aTableOfItsSqliteCatalogReadsTheSame() throws Exception {
    String before = python("create", folder);
    Warehouse.run("run", Map.of("uri", "sqlite:///" + folder.resolve("catalog.db")), "--full")
        .exits(0);
    assertThat(python("read", folder))
        .isEqualTo(before.replace("append", "replace"))
        .endsWith("replace");
  }

  @Test
  void aFolderBecomesATableWithTheSameRows() throws Exception {
    String columns =
        Folders.SCATTERED
            + ", {'x': i / 3, 'y': [i, NULL]} AS s, MAP {'k': i::TEXT} AS m, (i / 7)::DECIMAL(12, 2) AS d, TIMESTAMP '2020-01-01' + to_seconds(i) AS t";
    Folders.write(folder.resolve("plain/year=2020/day=2020-01-31/code=007"), 500, columns);
    Folders.write(
        folder.resolve("plain/year=-1/day=__HIVE_DEFAULT_PARTITION__/code=a%2Fb"),
        500,
        columns + ", true AS extra");
    Ran.run(
            "--table",
            folder.resolve("plain"),
            "--columns",
            "a,s.x",
            "--verify",
            "--output",
            folder.resolve("ice"),
            "--output-format",
            "iceberg")
        .exits(0);
    assertThat(python("compare", folder.resolve("plain"), folder.resolve("ice")))
        .isEqualTo("4000 rows; year long, day date, code string; 1 file for one code");
  }
}
