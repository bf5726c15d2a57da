package dev.inlay.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.cli.Ran;
import dev.inlay.cli.endtoend.TestTable.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Gives a real process one seeded fault at a time, through strace or on a small disk. A draw whose
 * fault does not strike is drawn again. {@code -Dfaults=17-17} picks the seeds.
 */
@EnabledOnOs(OS.LINUX)
class FaultsIT {
  private static final int DRAWS = 12;
  private static final String TAKES_SPACE = "(p?write|mkdir|link|fsync).*";
  private static final String CHANGES = TAKES_SPACE + "|(open|rename|unlink|rmdir|ftruncate).*";

  private enum Fault {
    KILL,
    TERMINATE,
    /** Full from the start, which a run may notice beforehand. Without root, as the next. */
    SMALL_DISK,
    /** Someone else fills the disk during the run. */
    FULL_DISK,
    ONE_ERROR,
    LASTING_ERROR
  }

  private record Setting(Kind kind, boolean spills) {}

  /** The two lengths share no factor, so that consecutive seeds try every pair. */
  private static final List<Fault> FAULTS =
      List.of(
          Fault.KILL,
          Fault.ONE_ERROR,
          Fault.SMALL_DISK,
          Fault.KILL,
          Fault.TERMINATE,
          Fault.KILL,
          Fault.LASTING_ERROR,
          Fault.FULL_DISK,
          Fault.KILL,
          Fault.ONE_ERROR);

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(Kind.PARTITIONED_FOLDER, false),
          new Setting(Kind.PARTITIONED_FOLDER, false),
          new Setting(Kind.ICEBERG, false),
          new Setting(Kind.ICEBERG, false),
          new Setting(Kind.FLAT_FOLDER, false),
          new Setting(Kind.FLAT_FOLDER, false),
          new Setting(Kind.PARTITIONED_ICEBERG, false),
          new Setting(Kind.FLAT_FOLDER, true),
          new Setting(Kind.ICEBERG, true));

  private static final Map<Setting, Scene> SCENES = new HashMap<>();

  @TempDir static Path temp;

  private String struck = "";

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aFew(int seed) throws Exception {
    assumeTrue(
        Stream.of("/usr/bin/strace", "/bin/strace").map(Path::of).anyMatch(Files::isExecutable),
        "strace is not installed");
    survives(seed);
  }

  static IntStream seeds() {
    String[] range = System.getProperty("faults", "4-203").split("-", -1);
    return IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[1]));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("seeds")
  void survives(int seed) throws Exception {
    Setting setting = SETTINGS.get(seed % SETTINGS.size());
    Fault fault = FAULTS.get(seed % FAULTS.size());
    if (!SCENES.containsKey(setting)) {
      SCENES.put(
          setting,
          new Scene(
              temp.resolve(setting.kind() + "-" + setting.spills()),
              setting.kind(),
              setting.spills()));
    }
    Scene scene = SCENES.get(setting);
    Random random = new Random(new SplittableRandom(seed).nextLong());
    try (SmallDisk disk = fault == Fault.SMALL_DISK ? SmallDisk.mount(scene.work()) : null) {
      Ran ran = null;
      for (int draw = 0; draw < DRAWS && ran == null; draw++) {
        scene.reset();
        ran = disk == null ? inject(scene, fault, random) : fill(scene, disk, random);
        scene.assertEachRowOnce();
      }
      assertThat(ran).as("a run that met its fault").isNotNull();
      assertEndsClearly(fault, ran);
      if (ran.exitCode() == 0) {
        assertThat(scene.isRewritten()).as("rewritten, as reported").isTrue();
      }
      scene.assertNextRunFinishes();
    } catch (AssertionError | Exception e) {
      throw new AssertionError(
          "Seed " + seed + ", " + setting + ", " + fault + " at " + struck + ": " + e.getMessage(),
          e);
    }
  }

  /** Returns null if the run did not come to that moment. */
  private Ran inject(Scene scene, Fault fault, Random random) throws Exception {
    boolean full = fault == Fault.SMALL_DISK || fault == Fault.FULL_DISK;
    boolean signal = fault == Fault.KILL || fault == Fault.TERMINATE;
    SystemCall moment =
        scene.draw(random, full ? TAKES_SPACE : signal || random.nextBoolean() ? CHANGES : ".*");
    struck = moment.toString();
    Ran ran =
        switch (fault) {
          case KILL -> scene.launchWith("signal=KILL", moment, false);
          case TERMINATE -> scene.launchWith("signal=TERM", moment, false);
          case SMALL_DISK, FULL_DISK -> scene.launchWith("error=ENOSPC", moment, true);
          case ONE_ERROR -> scene.launchWith("error=EIO", moment, false);
          case LASTING_ERROR -> scene.launchWith("error=EIO", moment, true);
        };
    if (signal) {
      return scene.log().matches("(?s).*(killed by SIGKILL|--- SIGTERM).*") ? ran : null;
    }
    // Counts shift a little between runs, and an error in Java's own files shows nothing.
    List<String> errors = scene.log().lines().filter(line -> line.endsWith("(INJECTED)")).toList();
    Predicate<String> elsewhere =
        line -> !line.contains(scene.work().toString()) && !line.contains("resumed>");
    return errors.isEmpty() || errors.stream().anyMatch(elsewhere) ? null : ran;
  }

  /** Returns null if the room was enough. */
  private Ran fill(Scene scene, SmallDisk disk, Random random) throws Exception {
    if (random.nextBoolean()) {
      int inodes = random.nextInt(30);
      struck = inodes + " free inodes";
      disk.leaveInodes(inodes);
    } else {
      long bytes = random.nextLong(scene.tableBytes() / 2, scene.tableBytes() * 3 / 2);
      struck = bytes + " free bytes";
      disk.leaveBytes(bytes);
    }
    Ran ran = scene.launch(List.of());
    disk.makeRoom();
    return ran.exitCode() == 0 ? null : ran;
  }

  private static void assertEndsClearly(Fault fault, Ran ran) {
    assertThat(ran.err()).doesNotContain("bug in Inlay", "\tat ");
    assertThat(ran.exitCode())
        .as(ran.err())
        .isIn(
            switch (fault) {
              case KILL -> List.of(137);
              case TERMINATE -> List.of(0, 143);
              case SMALL_DISK, FULL_DISK, ONE_ERROR, LASTING_ERROR -> List.of(0, 1, 4);
            });
    if (ran.exitCode() == 1 || ran.exitCode() == 4) {
      assertThat(ran.err()).containsAnyOf("Input/output error", "No space left", "Free some space");
    }
  }
}
