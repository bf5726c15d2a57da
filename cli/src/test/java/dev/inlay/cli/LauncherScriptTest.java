package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs bin/optimize in a fake checkout, where java prints its arguments and mvn counts its builds.
 */
class LauncherScriptTest {
  @TempDir Path temp;
  private Path root;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    root = temp.resolve("a checkout");
    Files.copy(
        Launch.LAUNCHER,
        Files.createDirectories(root.resolve("bin")).resolve("optimize"),
        StandardCopyOption.COPY_ATTRIBUTES);
    source =
        Files.createFile(
            Files.createDirectories(root.resolve("table/src/main")).resolve("Table.java"));
    script("jdk/bin/java", "printf '%s\\n' \"$@\"");
    Files.writeString(temp.resolve("jdk/release"), "JAVA_VERSION=\"21.0.2\"\n");
    script(
        "tools/mvn",
        "echo noise; echo build >> builds; sleep 0.3; touch cli/target/inlay.jar cli/target/built");
  }

  private void script(String name, String body) throws IOException {
    Path file = temp.resolve(name);
    Files.createDirectories(file.getParent());
    Files.setPosixFilePermissions(
        Files.writeString(file, "#!/bin/sh\n" + body + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private Launch launch(String... words) throws IOException {
    return new Launch(
            temp,
            Stream.concat(Stream.of(root.resolve("bin/optimize")), Stream.of(words)).toArray())
        .with("JAVA_HOME", temp.resolve("jdk"))
        .with("PATH", temp.resolve("tools") + ":/usr/bin:/bin");
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(root.resolve("builds"));
  }

  @Test
  void buildsOnceAndAgainAfterAChange() throws Exception {
    Ran first = launch("a b", "*", "").run().exits(0);
    assertThat(first.err()).contains("Building", "noise");
    assertThat(first.out())
        .endsWith("/a checkout/cli/target/inlay.jar\na b\n*\n\n")
        .doesNotContain("noise");
    assertThat(launch().run().exits(0).err()).isEmpty();
    assertThat(builds()).hasSize(1);

    Files.setLastModifiedTime(
        root.resolve("cli/target/built"),
        FileTime.from(Files.getLastModifiedTime(source).toInstant().minusSeconds(5)));
    launch().run().exits(0);
    assertThat(builds()).hasSize(2);
  }

  @Test
  void twoAtOnceShareOneBuild() throws Exception {
    Launch first = launch();
    Process running = first.start();
    launch().run().exits(0);
    first.await(running).exits(0);
    assertThat(builds()).hasSize(1);
  }

  @Test
  void lockOfADeadBuildIsBroken() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Files.createSymbolicLink(
        Files.createDirectories(root.resolve("cli/target")).resolve("build.lock"),
        Path.of(Long.toString(dead.pid())));
    launch().run().exits(0);
    assertThat(Folders.entries(root.resolve("cli/target"))).containsExactly("built", "inlay.jar");
  }

  @Test
  void failedBuildIsAnError() throws Exception {
    script("tools/mvn", "touch cli/target/inlay.jar; exit 1");
    assertThat(launch("--json").run().exits(1).json().get("message").asText())
        .contains("The build failed");
    assertThat(Folders.entries(root.resolve("cli/target"))).doesNotContain("built", "build.lock");
  }

  @Test
  void missingOrOldJavaIsNamed() throws Exception {
    assertThat(launch().with("JAVA_HOME", temp).run().exits(1).err()).contains("JAVA_HOME");
    script("tools/java", "echo 'openjdk version \"1.8.0_392\"' >&2");
    assertThat(launch().with("JAVA_HOME", "").run().exits(1).err())
        .contains("Java 17 or later, but found 1.8.0_392");
    script("tools/java", "echo 'Unable to locate a Java Runtime.' >&2; exit 1");
    assertThat(launch().with("JAVA_HOME", "").run().exits(1).err()).contains("Install Java 17");
  }

  @ParameterizedTest
  @CsvSource({
    "1GB,1000000000",
    "1.5g,1610612736",
    "512 MiB,536870912",
    "0900mb,900000000",
    "320000000,320000000"
  })
  void memoryLeavesRoomBesideTheHeap(String memory, long bytes) throws Exception {
    String heap =
        launch("--memory", memory)
            .run()
            .exits(0)
            .out()
            .lines()
            .filter(flag -> flag.startsWith("-Xmx"))
            .findFirst()
            .orElseThrow();
    assertThat(Long.parseLong(heap.replaceAll("\\D", "")) << 20)
        .isBetween(bytes * 9 / 10 - 250_000_000, bytes - 100_000_000);
  }
}
