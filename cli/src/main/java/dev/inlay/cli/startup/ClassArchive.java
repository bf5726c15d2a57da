package dev.inlay.cli.startup;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stores the classes that {@link Training} loads, parsed and verified, beside the jar. The archive
 * fits one Java version, which its name tells the launcher. Inlay works without it, so failing to
 * make one does not fail the build.
 */
public final class ClassArchive {
  private ClassArchive() {}

  /** Takes the path of the jar. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path jar = Path.of(arguments[0]);
    try (DirectoryStream<Path> stale = Files.newDirectoryStream(jar.resolveSibling("."), "*.jsa")) {
      for (Path archive : stale) {
        Files.delete(archive);
      }
    }
    NativeLibraries.unpack(jar);
    Path work = Files.createTempDirectory("inlay-training");
    try {
      make(jar, work, System.err);
    } finally {
      try (Stream<Path> files = Files.walk(work)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    // The launcher takes this file to mean that the build is complete, and compares the sources
    // with its time.
    Files.writeString(jar.resolveSibling("built"), Instant.now() + "\n");
  }

  private static void make(Path jar, Path work, PrintStream err)
      throws IOException, InterruptedException {
    Path log = jar.resolveSibling("class-archive.log");
    Path classes = work.resolve("classes.txt");
    Path draft = jar.resolveSibling("draft.jsa");
    Files.deleteIfExists(log);
    if (java(
            jar,
            log,
            "-XX:DumpLoadedClassList=" + classes,
            "-XX:TieredStopAtLevel=1",
            Training.class.getName(),
            work.toString())
        && java(
            jar,
            log,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + classes,
            "-XX:SharedArchiveFile=" + draft)) {
      Files.move(
          draft,
          jar.resolveSibling("inlay-" + System.getProperty("java.version") + ".jsa"),
          StandardCopyOption.ATOMIC_MOVE);
    } else {
      err.println(
          "No class-data archive was made, so Inlay will start more slowly. See " + log + ".");
    }
  }

  private static boolean java(Path jar, Path log, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-cp",
                jar.toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start()
            .waitFor()
        == 0;
  }
}
