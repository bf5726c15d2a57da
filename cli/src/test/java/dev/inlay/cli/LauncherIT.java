package dev.inlay.cli;

import static dev.inlay.cli.Launch.LAUNCHER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.table.iceberg.SampleTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the packaged product through bin/optimize. */
class LauncherIT {
  @TempDir Path temp;

  @Test
  void addsTheAwsLibrariesForATableOnS3(@TempDir Path work) throws Exception {
    Ran ran =
        new Launch(
                work,
                Launch.LAUNCHER,
                "scan",
                "--table=s3://bucket/t",
                "--conf=s3.endpoint=http://127.0.0.1:1",
                "--conf=s3.region=us-east-1",
                "--conf=s3.access-key-id=test-key")
            .run();
    assertThat(ran.exits(2).err()).contains("Set both");
  }

  @Test
  void worksThroughLinksOnAPathThatIsNotAsciiAndStaysSilent() throws Exception {
    Path links = Files.createDirectory(temp.resolve("my links"));
    Files.createSymbolicLink(links.resolve("first"), LAUNCHER);
    Path inlay = Files.createSymbolicLink(links.resolve("inlay"), Path.of("first"));
    Folders.scattered(temp.resolve("@größe 表"));
    Ran ran =
        new Launch(
                temp,
                inlay,
                "--table",
                "@größe 表",
                "--columns",
                "a,",
                "b",
                "--target-file-size",
                "40kB",
                "--quiet",
                "--memory=320MB")
            .with("LANG", "xx_XX.UTF-8")
            .with("PATH", links + ":/usr/bin:/bin")
            .run()
            .exits(0);
    assertThat(ran.out())
        .contains("Rewrote 4 files", " inlay undo --table '@größe 表'")
        .doesNotContain("\033");
    assertThat(ran.err()).isEmpty();
  }

  @Test
  void icebergRunPrintsOnlyItsJson() throws Exception {
    SampleTable.create(temp.resolve("t"), 20_000);
    Ran ran =
        new Launch(
                temp,
                LAUNCHER,
                "--table",
                "t",
                "--columns",
                "customer_id",
                "--target-file-size",
                "40kB",
                "--json",
                "--quiet")
            .run()
            .exits(0);
    assertThat(ran.json().get("status").asText()).isEqualTo("optimized");
    assertThat(ran.err()).isEmpty();
  }

  @Test
  void startsFromTheClassArchive() throws Exception {
    Path log = temp.resolve("classes.log");
    Ran ran =
        new Launch(temp, LAUNCHER, "--version")
            .with("INLAY_JAVA_OPTS", "-Xshare:auto -Xlog:class+load:file=" + log)
            .run()
            .exits(0);
    assertThat(ran.out()).matches("Inlay \\d+\\.\\d+\\.\\d+\n");
    assertThat(Files.readString(log))
        .contains("dev.inlay.cli.Main source: shared objects file")
        .doesNotContain("org.apache.", "com.fasterxml.", "com.sun.jna.");
  }

  @Test
  void brokenArchiveDoesNoHarm() throws Exception {
    Path broken = Files.write(temp.resolve("broken.jsa"), new byte[100_000]);
    Ran ran =
        new Launch(temp, LAUNCHER, "--version")
            .with("INLAY_JAVA_OPTS", "-XX:SharedArchiveFile=" + broken)
            .run()
            .exits(0);
    assertThat(ran.out()).startsWith("Inlay ").hasLineCount(1);
    assertThat(ran.err()).isEmpty();
  }

  @Test
  void unwritableTemporaryFolderIsNamedIfLibrariesMustBeUnpacked() throws Exception {
    SampleTable.create(temp.resolve("t"), 1000);
    Ran ran =
        new Launch(temp, "sh", LAUNCHER, "--table", "t", "--columns", "total", "--temp-dir", temp)
            .with("INLAY_JAVA_OPTS", "-Djava.io.tmpdir=/dev/null -Dinlay.build=/dev/null")
            .run()
            .exits(1);
    assertThat(ran.err()).contains("TMPDIR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"319MB", "much", "99999999999999t", "1e9", ""})
  void wrongMemoryIsRefused(String memory) throws Exception {
    Ran ran =
        new Launch(temp, LAUNCHER, "scan", "--table", ".", "--memory", memory, "--json")
            .run()
            .exits(2);
    assertThat(ran.json().get("message").asText()).contains("--memory");
  }

  @Test
  void terminationCleansUp() throws Exception {
    Path table = Folders.write(temp.resolve("t"), 500_000, Folders.SCATTERED);
    List<String> files = Folders.entries(table);
    Launch launch =
        new Launch(
            temp,
            LAUNCHER,
            "--table",
            table,
            "--columns",
            "a,b",
            "--target-file-size",
            "1MB",
            "--verify",
            "--threads",
            1,
            "--json");
    Process process = launch.start();
    while (process.isAlive() && !launch.errSoFar().contains("Rewriting")) {
      Thread.sleep(5);
    }
    process.destroy();
    Ran ran = launch.await(process).exits(143);
    assertThat(ran.json().get("kind").asText()).isEqualTo("stopped");
    assertThat(Folders.entries(table)).isEqualTo(files);
    assertThat(Folders.entries(temp)).filteredOn(entry -> entry.endsWith(".parquet")).hasSize(4);
  }
}
