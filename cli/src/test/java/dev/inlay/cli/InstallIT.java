package dev.inlay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Installs the archive as the docs say, read-only, for an ordinary user with an empty home. */
@Tag("slow")
class InstallIT {
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  @TempDir Path temp;
  private Path home;
  private Path table;

  @BeforeEach
  void install() throws Exception {
    assumeTrue(System.getProperty("quick") == null, "-Dquick makes no archive");
    home = Files.createDirectory(temp.toRealPath().resolve("home"));
    try (Stream<Path> built = Files.list(Path.of("target"))) {
      for (Path archive : built.filter(file -> file.toString().endsWith(".tar.gz")).toList()) {
        assertThat(Files.size(archive)).isLessThan(200_000_000);
        Files.copy(archive, home.resolve(archive.getFileName()));
      }
    }
    table =
        Folders.write(
            home.resolve("orders"),
            10_000,
            "DATE '2024-01-01' + (hash(i) % 300)::INT AS day, hash(i + 1) % 9000 AS customer_id");
    Files.writeString(home.resolve("queries.sql"), "select * from orders where customer_id = 7;");
    if (AS_ROOT) {
      new Launch(temp, "chown", "-R", "65534:65534", temp).run().exits(0);
    }
    String steps = String.join("\n", commands("docs/install.md", "(mkdir|tar|ln|~/).*"));
    Ran installed = shell(steps + "\nchmod -R a-w ~/.local/opt").with("INLAY_NO_CACHE", 1).run();
    assertThat(installed.exits(0).out()).startsWith("Inlay ");
  }

  @AfterEach
  void makeDeletable() throws Exception {
    new Launch(temp, "chmod", "-R", "u+w", temp).run();
  }

  /** The one that runs the tests, and any that -Dother.java names. */
  static Stream<String> javaHomes() {
    return Stream.of(System.getProperty("java.home"), System.getProperty("other.java", ""))
        .filter(java -> !java.isEmpty());
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void theReadmesCommandsWork(String java) throws Exception {
    String rows = Folders.fingerprint(table);
    StringBuilder out = new StringBuilder();
    for (String command : commands("README.md", "bin/optimize .*")) {
      String line = command.replace("bin/optimize", "inlay").replace("/data/orders", "orders");
      Ran ran = shell(line).with("JAVA_HOME", java).with("INLAY_NO_CACHE", 1).run().exits(0);
      assertThat(ran.err().lines()).as(line).allMatch(progress -> progress.matches("\\w+ing.*"));
      out.append(ran.out());
    }
    assertThat(out)
        .containsSubsequence("Rewrote 48 files", "dry run", "Rewrote 4 files", "restored 4 files");
    assertThat(Folders.fingerprint(table)).isEqualTo(rows);
    assertThat(home.resolve("demo.html")).isNotEmptyFile();
  }

  @Test
  void startsTogetherShareOneCacheWhichLaterOnesUse() throws Exception {
    shell("inlay --version & inlay --version & inlay --version; wait").run().exits(0);
    Path cache = home.resolve(".cache");
    Instant giveUp = Instant.now().plus(Duration.ofMinutes(10));
    while (isBeingMade(cache) && Instant.now().isBefore(giveUp)) {
      Thread.sleep(200);
    }

    Ran ran =
        shell("inlay --table orders --columns day,customer_id --quiet && cat classes.log")
            .with("INLAY_JAVA_OPTS", "-Xlog:class+load:file=classes.log")
            .run();

    assertThat(ran.exits(0).out().lines().filter(line -> line.contains(" dev.inlay.cli.Main ")))
        .singleElement()
        .asString()
        .endsWith("shared objects file");
    assertThat(Folders.entries(cache)).filteredOn(name -> name.endsWith(".jsa")).hasSize(2);
  }

  /** Walks no further than to the stamp, since the folder beside it comes and goes. */
  private boolean isBeingMade(Path cache) throws IOException {
    try (Stream<Path> installed = Files.list(home.resolve(".local/opt"))) {
      Path folder = Path.of(cache + "/inlay/start-up" + installed.findAny().orElseThrow());
      return Files.notExists(
          folder.resolve("inlay-" + System.getProperty("java.version") + ".stamp"));
    }
  }

  @Test
  void theJavaExampleRunsAndCompletionOffersWhatACommandTakes() throws Exception {
    String page = Files.readString(Path.of("../docs/java-api.md"));
    int start = page.indexOf("import ");
    Files.writeString(
        home.resolve("Nightly.java"), page.substring(start, page.indexOf("```", start)));
    assertThat(
            shell(
                    "\"$JAVA_HOME/bin/java\" -cp \"$(echo ~/.local/opt/*/inlay.jar)\" Nightly.java orders")
                .run()
                .exits(0)
                .out())
        .isEqualTo("DRY_RUN: 1 files\n");

    String offers =
        """
        set +e
        eval "$(inlay completion)"
        offer() { COMP_WORDS=(inlay "$@"); COMP_CWORD=$#; _inlay; echo "${COMPREPLY[*]}"; }
        offer sc; offer --dr; offer undo --dr; offer --strategy z; offer --table s
        """;
    assertThat(shell(offers).with("INLAY_NO_CACHE", 1).run().exits(0).out())
        .isEqualTo("scan\n--dry-run\n\nzorder\n\n");
  }

  private static List<String> commands(String page, String pattern) throws IOException {
    return Files.readAllLines(Path.of("..", page)).stream()
        .filter(line -> line.matches(" {4}" + pattern))
        .map(String::strip)
        .toList();
  }

  private Launch shell(String script) throws IOException {
    List<String> words = new ArrayList<>();
    if (AS_ROOT) {
      words.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    words.addAll(List.of("bash", "-ec", script));
    return new Launch(home, words.toArray())
        .with("HOME", home)
        .with("PATH", home + "/.local/bin:/usr/bin:/bin");
  }
}
